"""Printing. Results go to standard output, and notes and progress to standard error."""

import json
import re
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from modiste.cli.options import Format
from modiste.progress import Progress

if TYPE_CHECKING:
    from modiste.answers import Answer, Outfit, Pick

Row = Mapping[str, Any]


def say(text: str, *, error: bool = False) -> None:
    print(_harmless(text), file=sys.stderr if error else sys.stdout)


def show_json(value: object) -> None:
    print(json.dumps(value, indent=1, ensure_ascii=False, default=str))


def show_rows(rows: Sequence[Row], output: Format, *, title: str | None = None, columns: Sequence[str] = ()) -> None:
    """A table shows only `columns`, if they are given, and leaves out the empty ones."""
    if output == "json":
        show_json(rows)
    elif output == "csv" and rows:
        import polars as pl

        from modiste.formats import write_table

        write_table(pl.DataFrame(rows, infer_schema_length=None), sys.stdout)
    elif rows:
        from rich import box
        from rich.console import Console
        from rich.table import Table
        from rich.text import Text

        table = Table(box=box.SIMPLE_HEAD, title=title and Text(_harmless(title), "bold"), title_justify="left")
        names = [name for name in columns or rows[0] if any(row[name] not in (None, "") for row in rows)]
        for name in names:
            numeric = any(isinstance(row[name], int | float) for row in rows)
            table.add_column(Text(_harmless(name)), justify="right" if numeric else "left", overflow="fold")
        for row in rows:
            table.add_row(*(Text(_cell(row[name])) for name in names))
        Console(width=None if sys.stdout.isatty() else 200).print(table)


def show_notes(notes: Sequence[str | None]) -> None:
    for note in filter(None, notes):
        say(f"Note: {note}", error=True)


def pick_row(pick: "Pick") -> dict[str, Any]:
    item = pick.item
    facts = {
        name: getattr(item, name) for name in ("title", "category", "colour", "price", "currency", "link", "image")
    }
    sizes = ", ".join(item.sizes)
    return {
        "item_id": pick.item_id,
        "slot": pick.slot,
        "name": pick.name,
        **facts,
        "sizes": sizes,
        "score": pick.score,
        "reason": pick.reason,
    }


def show_picks(picks: "Answer[Pick]", output: Format, *, title: str | None = None) -> None:
    rows = [{"rank": rank, **pick_row(pick)} for rank, pick in enumerate(picks, 1)]
    show_rows(rows, output, title=title, columns=("rank", "item_id", "name", "price", "score", "reason"))
    show_notes([picks.note])


def outfit_json(outfit: "Outfit") -> dict[str, Any]:
    items = list(map(pick_row, outfit.items))
    return {"items": items, "price": outfit.price, "score": outfit.score, "reason": outfit.reason}


def show_outfits(outfits: Sequence["Outfit"], output: Format, picture: Path | None = None) -> None:
    if output == "json":
        show_json(list(map(outfit_json, outfits)))
    elif output == "csv":
        numbered = ((number, pick) for number, outfit in enumerate(outfits, 1) for pick in outfit.items)
        show_rows([{"outfit": number, **pick_row(pick)} for number, pick in numbered], output)
    else:
        for number, outfit in enumerate(outfits, 1):
            title = f"Outfit {number}" + ("" if outfit.price is None else f", {outfit.price:,.2f} in all")
            columns = ("slot", "item_id", "name", "price", "reason")
            show_rows(list(map(pick_row, outfit.items)), output, title=title, columns=columns)
    draw(outfits, picture)


def draw(outfits: Sequence["Outfit"], picture: Path | None, headings: Sequence[str] | None = None) -> None:
    if picture and outfits:
        from modiste.drawing import draw_looks

        draw_looks(outfits, picture, headings)
        say(f"Drew {picture}", error=True)


@contextmanager
def progress_bar() -> Iterator[Progress]:
    from rich import progress
    from rich.console import Console

    console, tasks = Console(stderr=True), {}
    with progress.Progress(console=console, transient=True, disable=not console.is_terminal) as bar:

        def report(step: str, done: int, total: int) -> None:
            if step not in tasks:
                tasks[step] = bar.add_task(step)
            bar.update(tasks[step], completed=done, total=total)

        yield report


def _cell(value: object) -> str:
    if isinstance(value, float):
        return f"{value:,.2f}" if abs(value) >= 1 else f"{value:.3f}"
    return "" if value is None else f"{value:,}" if type(value) is int else _harmless(str(value))


def _harmless(text: str) -> str:
    """A title may hold characters that a terminal would obey."""
    return re.sub(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]", "\N{REPLACEMENT CHARACTER}", text)
