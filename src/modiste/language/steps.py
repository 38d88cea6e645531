"""The paper's preprocessing: five steps for a dialogue and three for an item. Each step includes those before it.

Dialogues: 1 split at each verdict and analyse morphemes, 2 drop small talk, 3 keep the parts of speech that carry
meaning, 4 drop tokens of one character, 5 add the accepted outfit, alone and after the whole dialogue.
Items: 1 analyse morphemes, 2 keep those parts of speech, 3 drop tokens of one character.
Step 0 only splits at spaces. Item ids pass every step whole.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence

from modiste.language.morphemes import Analyser
from modiste.turns import OFFERED, REFUSED, RESTARTED, TAKEN, Line

DIALOGUE_STEPS, ITEM_STEPS = 5, 3
SMALL_TALK = frozenset({"INTRO", "CLOSING", "WAIT", "SUCCESS"})
MEANINGFUL = frozenset({"NNG", "NNP", "NR", "VA", "MAG", "XR"})

Document = list[str]


def item_document(item_id: str, phrases: Iterable[str], analyse: Analyser, steps: int = ITEM_STEPS) -> Document:
    return [item_id, *(word for phrase in phrases for word in _words(phrase, analyse, steps))]


def utterance_words(text: str, analyse: Analyser, steps: int = DIALOGUE_STEPS) -> Document:
    return _words(text, analyse, steps - 1 if steps > 1 else steps)  # the second step is about lines, not words


def dialogue_documents(
    lines: Sequence[Line], analyse: Analyser, steps: int = DIALOGUE_STEPS, *, refused_as: Callable[[str], str] = str
) -> list[Document]:
    """None for a dialogue that did not end in an accepted outfit. The paper writes a refused item like any other."""
    if not (outfit := accepted_outfit(lines)):
        return []
    segments: list[Document] = [[]]
    for line in lines:
        if OFFERED not in line.tags and not (steps >= 2 and SMALL_TALK.intersection(line.tags)):
            segments[-1] += [*utterance_words(line.text or "", analyse, steps), *line.shown]
        if steps and (TAKEN in line.tags or REFUSED in line.tags):
            segments.append([])
    if steps:
        for segment, (tag, items) in zip(segments, verdicts(lines), strict=False):
            segment[:] = [refused_as(word) if tag == REFUSED and word in items else word for word in segment]
    segments = [segment for segment in segments if segment]
    if steps < DIALOGUE_STEPS:
        return segments
    return [*segments, outfit, [*(word for segment in segments for word in segment), *outfit]]


def verdicts(lines: Iterable[Line]) -> Iterator[tuple[str, tuple[str, ...]]]:
    """Each verdict's tag, and the items that it is about."""
    shown: tuple[str, ...] = ()
    for line in lines:
        shown = line.shown or shown
        if tag := next((tag for tag in (REFUSED, TAKEN) if tag in line.tags), None):
            yield tag, shown


def accepted_outfit(lines: Iterable[Line]) -> list[str]:
    """What was taken and not refused afterwards. Empty if the last verdict was a refusal."""
    outfit: dict[str, None] = {}
    tag = None
    for tag, items in verdicts(lines):
        outfit = outfit | dict.fromkeys(items) if tag == TAKEN else {item: None for item in outfit if item not in items}
    return list(outfit) if tag == TAKEN else []


def requests_in(lines: Iterable[Line]) -> list[list[Line]]:
    """A shopper who starts over begins another dialogue."""
    dialogues: list[list[Line]] = [[]]
    for line in lines:
        if RESTARTED in line.tags:
            dialogues.append([])
        dialogues[-1].append(line)
    return dialogues


def _words(text: str, analyse: Analyser, filters: int) -> Document:
    if not filters or not text:
        return text.split()
    kept = (form for form, tag in analyse(text) if filters < 2 or tag in MEANINGFUL)
    return [form for form in kept if filters < 3 or len(form) > 1]
