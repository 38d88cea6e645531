"""What words have come to mean in one shop's conversations.

The dialogues go through the paper's steps and into fastText. A word's meaning comes from the taken items that are
nearest to it: those that were taken with it more often than chance allows, and the traits that set them all apart from
what was refused with it or taken without it. By the traits, it carries over to items that no conversation has shown.
"""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from functools import cache

import numpy as np
from scipy.sparse import csr_array, vstack

from modiste.catalog import SLOTS
from modiste.content import Numbers
from modiste.language.embedding import EmbeddingSettings, embed
from modiste.language.evidence import CONCRETE
from modiste.language.index import Meanings, RequestIndex, meaning_key
from modiste.language.lexicon import Lexicon
from modiste.language.morphemes import CONTENT, Analyser, Morpheme
from modiste.language.request import parse_request
from modiste.language.steps import Document, accepted_outfit, dialogue_documents, requests_in
from modiste.turns import Line

FEWEST_DIALOGUES = 5  # that a word must be in
MOST_DIALOGUES = 10_000

_TOKENS_TRAINED = 3_000_000  # over all epochs, which bounds the time
_MOST_EPOCHS = 100
_LONGEST_TEXT = 2_000
_FIRST_MARK = 0x10000  # an item is one character past this, so that ids which look alike share nothing
_MOST_MARKS = 500_000
_CHANCE = 1e-4  # that a trait is as common among a word's items by luck, beside their rivals
_CHANCE_IN_THE_CATALOG = 0.03  # and beside the catalog, which says less: a shopper chose only some of an outfit
_CHANCE_OF_AN_ITEM = 0.01
_FEWEST_TIMES = 3
_TRAITS = 24
_CATALOG_PRIOR = 20  # items' worth
_HALF_SURE = 5  # dialogues


def learn_meanings(
    conversations: Iterable[Sequence[Line]],
    numbers: Mapping[str, int],
    index: RequestIndex,
    lexicon: Lexicon,
    seed: int,
) -> Meanings | None:
    dialogues = sorted(
        (lines for talk in conversations for lines in requests_in(talk) if accepted_outfit(lines)), key=repr
    )
    dialogues = [dialogues[at] for at in np.random.default_rng(seed).permutation(len(dialogues))]
    marks: dict[str, str] = {}  # the next character stands for the same item, refused

    def marked(line: Line) -> Line:
        known = (item for item in line.shown if item in numbers and (item in marks or len(marks) < _MOST_MARKS))
        return line._replace(shown=tuple(marks.setdefault(i, chr(_FIRST_MARK + 2 * len(marks))) for i in known))

    analyse = _wishes_in(lexicon)
    documents = [dialogue_documents(list(map(marked, lines)), analyse, refused_as=_refused) for lines in dialogues]
    documents = [some for some in documents if some]
    items = {mark: numbers[item] for item, own in marks.items() for mark in (own, _refused(own))}
    counts = Counter(word for some in documents for word in set(some[-1]) if word not in items)
    words = sorted(word for word, count in counts.items() if count >= FEWEST_DIALOGUES and _can_mean(word, lexicon))
    if not words:
        return None

    corpus = [document for some in documents for document in some]
    epochs = int(np.clip(_TOKENS_TRAINED // sum(map(len, corpus)), 1, _MOST_EPOCHS))
    met = sorted({word for document in corpus for word in document if word in items})
    vectors = embed(
        corpus, [*words, *met], EmbeddingSettings.of(dimensions=32, window=20, epochs=epochs, sample=0, seed=seed)
    )
    centre = vectors.of(met).mean(axis=0)  # in a small corpus, all vectors lean one way
    places = vectors.of(met) - centre
    places /= np.maximum(np.linalg.norm(places, axis=1, keepdims=True), 1e-9)
    met_numbers = np.array([items[mark] for mark in met], np.int32)
    traits, takings = _Traits(index, met_numbers), _incidence([some[-2] for some in documents], met)
    wholes = [some[-1] for some in documents]
    said = _incidence(wholes, words).T
    together, company = (said @ takings).tocsr(), (said @ _incidence(wholes, met)).tocsr()
    times_taken, learnt = takings.sum(axis=0), {}
    for row, word in enumerate(words):
        times = together[[row]].toarray()[0]
        nearness = np.where(times_taken > 0, places @ (vectors.of([word])[0] - centre), -np.inf)
        near = np.argsort(-nearness, kind="stable")[: np.count_nonzero(times)]
        near = near[times[near] > 0]  # the vectors of a few dialogues are rough
        # What was refused with other words says nothing of this one.
        rivals = np.flatnonzero((times == 0) & (times_taken + company[[row]].toarray()[0] > 0))
        weights = traits.setting_apart(near, rivals)
        weights *= np.float32(counts[word] / (counts[word] + _HALF_SURE))
        luck = _chance_of_more(times[near] - 1, counts[word], times_taken[near] / len(documents))
        favourites = met_numbers[near[(times[near] >= _FEWEST_TIMES) & (luck < _CHANCE_OF_AN_ITEM)]]
        if weights.nnz or len(favourites):
            learnt[word] = weights, _row(np.ones(len(favourites), bool), favourites, len(index))
    if not learnt:
        return None
    return Meanings(list(learnt), *(vstack(rows, "csr") for rows in zip(*learnt.values(), strict=True)))


def _wishes_in(lexicon: Lexicon) -> Analyser:
    """Reads as a conversation does, so that what is learnt of a word serves its synonyms, and "not" is heeded."""

    @cache
    def analyse(text: str) -> list[Morpheme]:
        brief = parse_request(text[:_LONGEST_TEXT], lexicon)
        return [Morpheme(meaning_key(wish), CONTENT) for wish in (*brief.wishes, *brief.words)]

    return analyse


def _refused(mark: str) -> str:
    return chr(ord(mark) + 1)


def _can_mean(word: str, lexicon: Lexicon) -> bool:
    """A colour or a garment is what it is, whatever was bought with it."""
    return word not in lexicon.concepts or lexicon.concepts[word].kind not in CONCRETE


def _incidence(documents: list[Document], words: list[str]) -> csr_array:
    columns = {word: column for column, word in enumerate(words)}
    cells = [(row, columns[word]) for row, some in enumerate(documents) for word in columns.keys() & some]
    return csr_array((np.ones(len(cells), np.int64), tuple(np.transpose(cells))), shape=(len(documents), len(words)))


def _row(values: np.ndarray, columns: np.ndarray, width: int) -> csr_array:
    return csr_array((values, (np.zeros(len(columns), np.int32), columns)), shape=(1, width))


class _Traits:
    """Which of the index's columns the items of the dialogues have."""

    def __init__(self, index: RequestIndex, items: Numbers) -> None:
        self._has = (index.says[items] > 0).astype(np.float32)
        # Bags and accessories come with an outfit and are seldom refused, so they are compared only with each other.
        extra = np.isin(index.slot, [SLOTS.index("bag"), SLOTS.index("accessory")])
        self._extra, of_entries = extra[items], np.repeat(extra, np.diff(index.says.indptr))
        self._usual = {
            part: np.bincount(index.says.indices[of_entries == part], minlength=index.says.shape[1])
            / max(int(np.count_nonzero(extra == part)), 1)
            for part in (False, True)
        }

    def setting_apart(self, near: np.ndarray, rivals: np.ndarray) -> csr_array:
        """Weights by which these items score 1 more, on average, than their rivals."""
        counts = self._has[near].sum(axis=0)
        columns = np.flatnonzero(counts >= _FEWEST_TIMES)
        usual, in_catalog = np.zeros((2, len(columns)))
        for part, shares in self._usual.items():
            ours, theirs = np.mean(self._extra[near] == part), rivals[self._extra[rivals] == part]
            held = self._has[theirs].sum(axis=0)[columns] + _CATALOG_PRIOR * shares[columns]
            usual += ours * held / (len(theirs) + _CATALOG_PRIOR)
            in_catalog += ours * shares[columns]
        fewer, usual, in_catalog = counts[columns].astype(int) - 1, usual.clip(0, 1), in_catalog.clip(0, 1)
        luck = np.where(
            _chance_of_more(fewer, len(near), in_catalog) < _CHANCE_IN_THE_CATALOG,
            _chance_of_more(fewer, len(near), usual),
            1,
        )
        best = np.argsort(luck, kind="stable")[: min(_TRAITS, np.count_nonzero(luck < _CHANCE))]
        excess = counts[columns[best]] / len(near) - usual[best]
        weights = (excess / max(float(excess @ excess), float(excess.max(initial=1e-9)))).astype(np.float32)
        return _row(weights, columns[best], len(counts))


def _chance_of_more(than: np.ndarray, tries: int, chances: np.ndarray) -> np.ndarray:
    from scipy.special import bdtrc  # slow to import, and only training needs it

    return bdtrc(than, tries, chances)
