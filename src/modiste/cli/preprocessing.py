"""The second paper's experiment."""

import re
from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Any

import typer

from modiste.cli.options import FormatOption, open_shop, pairs
from modiste.cli.output import progress_bar, show_json, show_notes, show_rows
from modiste.errors import BadValueError


def table6(
    questions: Annotated[Path, typer.Argument(help="Dialogues with ranked outfits, such as ac_eval_t1.dev.")],
    sources: Annotated[
        list[Path], typer.Argument(metavar="SOURCE...", help="Files of items and of dialogues, or a shop's folder.")
    ],
    cell: Annotated[
        list[str] | None, typer.Option(metavar="D,I", help="Only these numbers of dialogue and item steps: 5,3.")
    ] = None,
    analyser: Annotated[str, typer.Option(metavar="kiwi|kkma", help="For Korean. The paper used KKMA.")] = "kiwi",
    settings: Annotated[
        list[str] | None,
        typer.Option("--set", metavar="NAME=VALUE", help="dimensions, window, epochs, min_count, seed or workers."),
    ] = None,
    output: FormatOption = "table",
) -> None:
    """The second paper's Table 6: fastText after each step of preprocessing."""
    from modiste.evaluation import preprocessing

    if bad := next((given for given in cell or () if not re.fullmatch(r"[0-9],[0-9]", given)), None):
        raise BadValueError("cell", f"{bad!r} must be two numbers of steps, as in 5,3.")
    cells = [(int(given[0]), int(given[2])) for given in cell or ()] or preprocessing.CELLS
    options: dict[str, Any] = {"korean": analyser, "cells": cells, "database_url": open_shop(sources[0]).database_url}
    embedding = preprocessing.EmbeddingSettings.of(**pairs("set", settings)).model_dump()
    with progress_bar() as progress:
        table = preprocessing.table6(questions, *sources, progress=progress, **options, **embedding)
    if output == "json":
        show_json(asdict(table))
    else:
        title = f"Table 6. {table.items:,} items, {table.dialogues:,} training dialogues, {table.questions:,} questions"
        show_rows([asdict(found) for found in table.cells], output, title=title)
    if not table.dialogues:
        show_notes(["With no training dialogues, only items' text was learnt, so this is not the paper's experiment."])
