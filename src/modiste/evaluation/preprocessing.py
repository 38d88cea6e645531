"""Table 6 of "Pre-processing Method for Conversation-Based Fashion Curating Automation Recommendation System"."""

import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from functools import cache
from itertools import product
from pathlib import Path
from typing import Any, get_args

import numpy as np
import polars as pl
from scipy.stats import weightedtau

from modiste.errors import BadValueError
from modiste.formats import ReadOptions
from modiste.formats.fascode import RankedDialogue, read_ranked_dialogues
from modiste.intake.files import import_files
from modiste.language.embedding import Embedding, EmbeddingSettings, embed
from modiste.language.morphemes import AnalyserName, analyser
from modiste.language.steps import (
    DIALOGUE_STEPS,
    ITEM_STEPS,
    accepted_outfit,
    dialogue_documents,
    item_document,
    requests_in,
    utterance_words,
)
from modiste.live import Live
from modiste.model.shop_words import shop_lexicon
from modiste.progress import Progress, silent
from modiste.store.conversations import read_dialogues
from modiste.store.database import Database
from modiste.tables import VALUE_SEPARATOR

CELLS = ((0, 0), *product(range(1, DIALOGUE_STEPS + 1), range(1, ITEM_STEPS + 1)))


@dataclass(frozen=True)
class Cell:
    dialogue_steps: int
    item_steps: int
    wkt_sum: float
    wkt_mean: float
    standard_error: float


@dataclass(frozen=True)
class Table6:
    items: int
    dialogues: int  # to learn from: those that ended in an accepted outfit
    questions: int
    cells: list[Cell]


def table6(
    questions: str | Path,
    *sources: str | Path,
    database_url: str | None = None,
    cells: Sequence[tuple[int, int]] = CELLS,
    korean: AnalyserName = "kiwi",
    progress: Progress = silent,
    **embedding: Any,
) -> Table6:
    """`sources` are files of items and of dialogues, or one shop's folder. `embedding` takes `EmbeddingSettings`."""
    settings, asked = EmbeddingSettings.of(**embedding), read_ranked_dialogues(questions)
    if korean not in get_args(AnalyserName):
        raise BadValueError("analyser", f"must be one of {', '.join(get_args(AnalyserName))}.")
    if any(cell not in CELLS for cell in cells):
        raise BadValueError("cell", "must be 1 to 5 dialogue steps and 1 to 3 item steps, as in 5,3, or else 0,0.")
    with _opened([Path(source) for source in sources], database_url) as database:
        state, analyse = Live(database).state(), analyser(korean, shop_lexicon(database.folder))
        with database.reading() as connection:
            dialogues = [lines for talk in read_dialogues(connection) for lines in requests_in(talk)]
    dialogues = [lines for lines in dialogues if accepted_outfit(lines)]
    names = sorted({item for question in asked for outfit in question.outfits for item in outfit})
    ids = dict(zip(names, (state.catalog.ids[item] for item in state.stock.numbers(names)), strict=True))
    texts = _item_texts(state.catalog.frame)

    def words(question: RankedDialogue, steps: int) -> list[str]:
        return [word for _, text in question.turns for word in utterance_words(text, analyse, steps)]

    @cache
    def trained(dialogue_steps: int, item_steps: int) -> Embedding:
        documents = [item_document(item, phrases, analyse, item_steps) for item, phrases in texts]
        documents += [
            document for lines in dialogues for document in dialogue_documents(lines, analyse, dialogue_steps)
        ]
        said = (word for steps in dict(cells) for question in asked for word in words(question, steps))
        order = np.random.default_rng(settings.seed).permutation(len(documents))
        return embed([documents[place] for place in order], [*ids.values(), *said], settings)

    def measured(dialogue_steps: int, item_steps: int) -> Cell:
        vectors = trained(dialogue_steps if dialogues else 0, item_steps)
        taus = weighted_taus(
            asked,
            lambda asked, outfit: vectors.outfit_score(words(asked, dialogue_steps), map(ids.__getitem__, outfit)),
        )
        return Cell(
            dialogue_steps, item_steps, float(taus.sum()), float(taus.mean()), float(taus.std() / len(taus) ** 0.5)
        )

    found: list[Cell] = []
    for cell in cells:
        progress("Embedding", len(found), len(cells))
        found.append(measured(*cell))
    return Table6(len(texts), len(dialogues), len(asked), found)


def weighted_taus(
    questions: Sequence[RankedDialogue], score: Callable[[RankedDialogue, Sequence[str]], float]
) -> np.ndarray:
    """Each question's weighted Kendall tau. Its outfits are listed best first, so ties must fall at random."""
    rng, taus = np.random.default_rng(0), []
    for question in questions:
        scores = np.array([score(question, outfit) for outfit in question.outfits])
        merits = np.lexsort((rng.random(len(scores)), scores)).argsort()
        taus.append(weightedtau(np.arange(len(scores))[::-1], merits).statistic)
    return np.array(taus)


@contextmanager
def _opened(sources: list[Path], database_url: str | None) -> Iterator[Database]:
    if len(sources) == 1 and sources[0].is_dir():
        with closing(Database(sources[0], database_url)) as database:
            yield database
        return
    with tempfile.TemporaryDirectory() as scratch, closing(Database(Path(scratch))) as database:
        import_files(database, sources, None, ReadOptions(), replace=False, dry_run=False, progress=silent)
        yield database


def _item_texts(items: pl.DataFrame) -> list[tuple[str, list[str]]]:
    values = pl.col("attributes").list.eval(pl.element().struct.field("value")).list.join(VALUE_SEPARATOR)
    text = pl.concat_str(
        "title", "category", "colour", "description", values, separator=VALUE_SEPARATOR, ignore_nulls=True
    )
    return list(items.sort("item_id").select("item_id", text.str.split(VALUE_SEPARATOR)).iter_rows())
