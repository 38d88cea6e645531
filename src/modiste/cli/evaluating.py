"""Commands that measure and tune models."""

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, get_args

import typer

from modiste.cli.options import Format, FormatOption, Ray, SettingsOption, ShopFolder, chatter_aside, open_shop, pairs
from modiste.cli.output import progress_bar, say, show_json, show_notes, show_rows
from modiste.errors import BadValueError

if TYPE_CHECKING:
    from modiste.evaluation import Evaluation, Result

FIGURES_ACROSS = 3  # more, with their intervals, would not fit a terminal

app = typer.Typer()
paper = typer.Typer(help="Run the papers' experiments on your own shops.", no_args_is_help=True, rich_markup_mode=None)
app.add_typer(paper, name="paper")

Split = Annotated[
    str,
    typer.Option(
        help="Hold out what follows one time, each shopper's last basket, or a random item of each.",
        metavar="time|last|random",
    ),
]
Holdout = Annotated[float | None, typer.Option(help="The share of events that a time cut holds out. 0.1 by default.")]
Cut = Annotated[str | None, typer.Option(help="The time of the cut, such as 2024-03-01. UTC unless it has a zone.")]
Shoppers = Annotated[int | None, typer.Option(help="The most shoppers to ask, drawn at random. 5,000 by default.")]
Html = Annotated[Path | None, typer.Option(help="Also write a report with plots to this file.")]


@app.command()
def evaluate(
    shop: ShopFolder,
    model: Annotated[
        list[str] | None,
        typer.Option(help="A model to compare, or all. The shop's own and three baselines by default."),
    ] = None,
    only: Annotated[str | None, typer.Option(help="Only recommendations, or only outfits.")] = None,
    split: Split = "time",
    holdout: Holdout = None,
    cut: Cut = None,
    shoppers: Shoppers = None,
    settings: SettingsOption = None,
    html: Html = None,
    output: FormatOption = "table",
) -> None:
    """Compare models on a split of the shop's own data. The model that serves is left as it is."""
    from modiste.settings import ModelName

    models = get_args(ModelName) if "all" in (model or ()) else model
    with progress_bar() as progress:
        evaluation = open_shop(shop).evaluate(
            models=models, only=only, progress=progress, **_split_options(split, holdout, cut, shoppers, settings)
        )
    _show_evaluation(evaluation, output, html)


@app.command()
def tune(
    shop: ShopFolder,
    trials: Annotated[int | None, typer.Option(help="The most settings to try. 20 by default.")] = None,
    together: Annotated[int | None, typer.Option(help="Trials that are proposed at once. 5 by default.")] = None,
    seconds: Annotated[float | None, typer.Option(help="Start no trial after this long.")] = None,
    metric: Annotated[str | None, typer.Option(help="ndcg@10 (the default), hit@10 or auc.")] = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Show the winner, but do not keep it.")] = False,
    split: Split = "time",
    holdout: Holdout = None,
    cut: Cut = None,
    shoppers: Shoppers = None,
    settings: Annotated[
        list[str] | None, typer.Option("--set", metavar="NAME=VALUE", help="Fix a setting. It is kept with the winner.")
    ] = None,
    ray: Ray = None,
    output: FormatOption = "table",
) -> None:
    """Search for better settings. The shop keeps the winner if it beats the current ones."""
    search = {"trials": trials, "together": together, "seconds": seconds, "metric": metric, "keep": not dry_run}
    options = _split_options(split, holdout, cut, shoppers, settings) | search
    with progress_bar() as progress, chatter_aside():
        tuning = open_shop(shop).tune(ray=ray, progress=progress, **options)
    if output == "json":
        show_json(asdict(tuning))
        return
    rows = [
        {
            "settings": " ".join(f"{name}={value}" for name, value in trial.settings.items()) or "current",
            tuning.metric: trial.score,
            "on other shoppers": trial.check and (f"{trial.check:.3f}" if output == "table" else trial.check.value),
        }
        for trial in (tuning.current, *tuning.trials)
    ]
    show_rows(rows, output)
    show_notes(tuning.notes)
    if tuning.kept:
        say(f"The shop keeps the best trial's settings. To use them, run: modiste train {shop}", error=True)
    else:
        outcome = "beat" if tuning.better else "did not clearly beat"
        say(f"The best trial {outcome} the current settings. Nothing was changed.", error=True)


@paper.command()
def tables(
    shops: Annotated[list[Path], typer.Argument(metavar="SHOP...", help="One shop's folder for each data set.")],
    factors: Annotated[list[int] | None, typer.Option(help="A number of factors. 10 and 20 by default.")] = None,
    split: Split = "random",
    shoppers: Shoppers = None,
    settings: SettingsOption = None,
    output: FormatOption = "table",
) -> None:
    """The first paper's Tables 1 and 2, for any shops."""
    from modiste.evaluation import paper
    from modiste.evaluation.results import flat_rows

    url = open_shop(shops[0]).database_url
    if url and len(shops) > 1:
        raise BadValueError("SHOP", "MODISTE_DATABASE_URL names the database of one shop. Run this once for each shop.")
    for shop in shops:
        open_shop(shop).status()  # a mistyped folder is reported before any training
    options = _split_options(split, None, None, shoppers, settings) | {"database_url": url}
    with progress_bar() as progress:
        found = [paper.tables(shop, factors=factors or paper.FACTORS, progress=progress, **options) for shop in shops]
    sizes = [{name: getattr(one, name) for name in ("shop", "users", "items", "feedback")} for one in found]
    if output == "json":
        show_json([asdict(one) for one in found])
    elif output == "csv":
        show_rows(
            [size | row for size, one in zip(sizes, found, strict=True) for row in flat_rows(one.evaluation.models)],
            output,
        )
    else:
        say(f"Table 1. Without users who have under {paper.FEWEST_ITEMS} items")
        show_rows(sizes, output)
        for one in found:
            title = f"Table 2. {one.shop}, {one.evaluation.facts['shoppers asked']:,} shoppers asked"
            _show_results(one.evaluation.models, title)
    show_notes(
        [
            *dict.fromkeys(note for one in found for note in one.evaluation.notes),
            "The paper's Auc@10 and Auc@20 may mean factors or list length, so this gives AUC at each number of "
            "factors, and the hit rate at each length.",
            "Unless these shops hold the paper's own four data sets, the figures cannot be compared with its own.",
        ]
    )


@paper.command()
def ablation(
    shop: ShopFolder,
    split: Split = "time",
    holdout: Holdout = None,
    cut: Cut = None,
    shoppers: Shoppers = None,
    settings: SettingsOption = None,
    html: Html = None,
    output: FormatOption = "table",
) -> None:
    """The context model without each term, and at each order."""
    from modiste.evaluation import paper

    options = _split_options(split, holdout, cut, shoppers, settings)
    with progress_bar() as progress:
        evaluation = paper.ablation(shop, database_url=open_shop(shop).database_url, progress=progress, **options)
    _show_evaluation(evaluation, output, html)


def _split_options(
    split: str, holdout: float | None, cut: str | None, shoppers: int | None, settings: list[str] | None
) -> dict[str, Any]:
    return {"split": split, "holdout": holdout, "cut": cut, "shoppers": shoppers, "settings": pairs("set", settings)}


def _show_evaluation(evaluation: "Evaluation", output: Format, html: Path | None) -> None:
    from modiste.evaluation.results import flat_rows

    if output == "json":
        show_json(asdict(evaluation))
    elif output == "csv":
        show_rows(flat_rows(evaluation.models + evaluation.outfit_models), output)
    else:
        for name, value in evaluation.facts.items():
            say(f"{name.capitalize()}: {value:,}" if isinstance(value, int) else f"{name.capitalize()}: {value}")
        _show_results(evaluation.models, "Recommendations, with 95% intervals")
        _show_results(evaluation.outfit_models, "Outfits, with 95% intervals")
        if evaluation.verdict:
            say(evaluation.verdict)
    show_notes(evaluation.notes)
    if html:
        evaluation.write_html(html)
        say(f"Wrote {html}", error=True)


def _show_results(results: "list[Result]", title: str) -> None:
    from modiste.evaluation.results import readable_rows

    if rows := readable_rows(results):
        say(f"\n{title}")
        name, *metrics = rows[0]
        for first in range(0, len(metrics), FIGURES_ACROSS):
            show_rows(rows, "table", columns=[name, *metrics[first : first + FIGURES_ACROSS]])
