"""Commands that train and choose models."""

from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated, Any

import typer

from modiste.cli.options import Format, FormatOption, SettingsOption, ShopFolder, chatter_aside, open_shop, pairs
from modiste.cli.output import progress_bar, say, show_json, show_notes, show_rows

if TYPE_CHECKING:
    from modiste.training import TrainingReport

app = typer.Typer()


@app.command()
def train(
    shop: ShopFolder,
    model: Annotated[
        str | None, typer.Option(help="ensemble, context, fossil, fpmc, vbpr, bpr-mf, cigar, graph or popular.")
    ] = None,
    settings: SettingsOption = None,
    ray: Annotated[str | None, typer.Option(metavar="HOST:PORT", help="Encode new photos on this Ray cluster.")] = None,
    output: FormatOption = "table",
) -> None:
    """Learn whatever the shop's data allows, and switch to the new model."""
    given: dict[str, Any] = {"model": model, "ray": ray, **pairs("set", settings)}
    with progress_bar() as progress, chatter_aside():
        report = open_shop(shop).train(progress=progress, **given)
    show_training(report, output)


@app.command()
def settings(
    shop: ShopFolder,
    changes: Annotated[list[str] | None, typer.Argument(metavar="[NAME=VALUE]...", help="NAME= restores one.")] = None,
    output: FormatOption = "table",
) -> None:
    """Show the settings in force, or store new ones in the shop."""
    current = open_shop(shop).configure(**{name: value or None for name, value in pairs("settings", changes).items()})
    meanings = type(current).model_fields
    rows = [
        {"name": name, "value": value if output == "json" else str(value), "meaning": meanings[name].description}
        for name, value in current.model_dump(mode="json").items()
    ]
    show_rows(rows, output)


@app.command()
def models(shop: ShopFolder, output: FormatOption = "table") -> None:
    """List the stored models."""
    rows = [
        {
            "version": model.version,
            "serving": model.serving,
            "trained_at": f"{model.trained_at:%Y-%m-%d %H:%M:%S}Z",
            **{name: model.report[name] for name in ("model", "items", "events")},
        }
        for model in open_shop(shop).models()
    ]
    show_rows(rows, output)


@app.command()
def rollback(
    shop: ShopFolder, version: Annotated[int | None, typer.Argument(help="The last by default.")] = None
) -> None:
    """Serve an earlier model again."""
    say(f"Model {open_shop(shop).roll_back(version=version)} now serves.")


def show_training(report: "TrainingReport", output: Format) -> None:
    if output == "json":
        show_json(asdict(report))
        return
    facts = {
        name.replace("_", " "): value for name, value in asdict(report).items() if not isinstance(value, list | dict)
    }
    show_rows([facts], output)
    kept = [f"Kept from the last training, whose data was the same: {', '.join(report.kept)}."] if report.kept else []
    show_notes(report.notes + kept)
