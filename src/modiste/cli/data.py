"""Commands that put data into a shop and take it out."""

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from modiste.cli.options import Format, FormatOption, ShopFolder, User, open_shop, pairs
from modiste.cli.output import progress_bar, say, show_json, show_notes, show_rows
from modiste.errors import BadValueError

if TYPE_CHECKING:
    from modiste.intake.report import ImportReport

app = typer.Typer()


@app.command("import")
def import_files(
    shop: ShopFolder,
    files: Annotated[list[Path] | None, typer.Argument(help="Items, stock, events and outfits, in any order.")] = None,
    photos: Annotated[Path | None, typer.Option(help="A folder or zip of photos.")] = None,
    replace: Annotated[bool, typer.Option("--replace", help="A full feed: what it leaves out goes off sale.")] = False,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Show the change and do not make it.")] = False,
    columns: Annotated[
        list[str] | None, typer.Option("--map", metavar="OURS=THEIRS", help="A column, as in item_id=Code.")
    ] = None,
    encoding: Annotated[str | None, typer.Option(help="If the text is not UTF-8.")] = None,
    dates: Annotated[Literal["day-first", "month-first"] | None, typer.Option(help="How to read 01/02/2024.")] = None,
    decimal: Annotated[str | None, typer.Option(help="The decimal mark: . or ,")] = None,
    kind: Annotated[str | None, typer.Option(help="What a table holds, if its columns do not tell.")] = None,
    sheet: Annotated[str | None, typer.Option(help="The one sheet of a workbook to read.")] = None,
    skip_bad_rows: Annotated[Path | None, typer.Option(help="Write bad rows to this file and go on.")] = None,
    output: FormatOption = "table",
) -> None:
    """Merge files into a shop, all or nothing."""
    with progress_bar() as progress:
        report = open_shop(shop).import_files(
            *files or (),
            photos=photos,
            replace=replace,
            dry_run=dry_run,
            progress=progress,
            columns=pairs("map", columns),
            encoding=encoding,
            dates=dates,
            decimal=decimal,
            kind=kind,
            sheet=sheet,
            skip_bad_rows=skip_bad_rows,
        )
    show_import(report, output)


@app.command()
def photos(
    shop: ShopFolder,
    workers: Annotated[int, typer.Option(help="Downloads at one time.")] = 8,
    allow_private: Annotated[bool, typer.Option("--allow-private", help="Also from your own network.")] = False,
    output: FormatOption = "table",
) -> None:
    """Download the photos that items give by address."""
    with progress_bar() as progress:
        report = open_shop(shop).fetch_photos(workers=workers, allow_private=allow_private, progress=progress)
    show_import(report, output)
    if report.photos_to_fetch:
        raise typer.Exit(1)


@app.command()
def status(shop: ShopFolder, output: FormatOption = "table") -> None:
    """Say what a shop holds, how old its model is and what would improve it."""
    found = open_shop(shop).status()
    if output == "json":
        show_json(asdict(found))
        return
    counts = {name.replace("_", " "): value for name, value in asdict(found).items() if type(value) is int}
    counts |= {f"{kind} events": count for kind, count in found.events_by_kind.items()}
    show_rows([{"what": name, "count": count} for name, count in counts.items()], output)
    if found.model:
        trained = f"{found.model.trained_at:%Y-%m-%d %H:%M} UTC, {found.model_age_days:.1f} days ago"
        say(
            f"Model {found.model.version} ({found.model.report['model']}) was trained {trained}.", error=output == "csv"
        )
    show_notes(found.advice)


@app.command()
def export(
    shop: ShopFolder,
    folder: Annotated[Path | None, typer.Argument(help="A new folder, which modiste import takes back.")] = None,
    user: User = None,
) -> None:
    """Write the whole shop to a folder, or print all that it holds about one shopper."""
    if user is not None and folder is None:
        show_json(open_shop(shop).export(user=user))
    elif folder is not None and user is None:
        say("\n".join(map(str, open_shop(shop).export(folder))))
    else:
        raise BadValueError("export", "give either a folder or --user.")


@app.command()
def erase(shop: ShopFolder, user: Annotated[str, typer.Argument(help="A shopper's id or email.")]) -> None:
    """Forget a shopper. Importing their old events again does not bring them back."""
    events = open_shop(shop).erase(user)
    say(f"Erased. Events deleted: {events:,}." + ("" if events else " If you expected some, check the id."))


def show_import(report: "ImportReport", output: Format) -> None:
    if output == "json":
        show_json(asdict(report))
        return
    for file, kind in report.formats.items():
        say(f"{file}: {kind}", error=True)
    counts = {what: asdict(changes) for what, changes in report.changes.items()}
    show_rows([{"what": what, **numbers} for what, numbers in counts.items() if any(numbers.values())], output)
    outcome = (
        "This was a dry run: nothing was changed." if report.dry_run else None if report.changed else "Nothing changed."
    )
    show_notes([*report.notes, f"Bad rows skipped: {report.bad_rows:,}." if report.bad_rows else None, outcome])
