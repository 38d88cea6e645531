"""The brief as the shopper sees it."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from modiste.engine.view import View
from modiste.errors import BadValueError
from modiste.language import Brief, Wish
from modiste.language.lexicon import slot_word
from modiste.stylist.memory import Memory
from modiste.stylist.voice import Voice


class Chip(NamedTuple):
    key: str  # the same in every language
    label: str


@dataclass(frozen=True)
class ChatBrief(Brief):
    chips: list[Chip] = field(default_factory=list)


def chat_brief(view: View, memory: Memory) -> ChatBrief:
    return ChatBrief(**vars(memory.brief), chips=chips_of(view, memory))


def chips_of(view: View, memory: Memory) -> list[Chip]:
    return list(_chips(Voice(view, memory.brief.language), memory))


def wish_key(wish: Wish) -> str:
    """A garment shares one chip with the words that describe it."""
    return f"wish:{wish.garment or wish.name}"


def check_keys(view: View, memory: Memory, keys: list[str]) -> None:
    known = [chip.key for chip in chips_of(view, memory)]
    for key in (key for key in keys if key not in known):
        raise BadValueError("drop", f"the brief has no chip {key[:60]!r}. It has: {', '.join(known) or 'none'}.")


def without(memory: Memory, keys: list[str]) -> Memory:
    brief, sizes = memory.brief, _sizes(memory.brief)
    gone = {slot for key, (slots, _) in sizes.items() if key in keys for slot in slots}
    brief = replace(
        brief,
        wishes=tuple(wish for wish in brief.wishes if wish_key(wish) not in keys),
        words=tuple(wish for wish in brief.words if wish_key(wish) not in keys),
        refusals=tuple(wish for wish in brief.refusals if _refusal_key(wish) not in keys),
        sizes=tuple(size for size in brief.sizes if size[0] not in gone),
        budget=None if "budget" in keys else brief.budget,
        audience=None if "audience" in keys else brief.audience,
    )
    changes = {
        "brief": brief,
        "kept": [item for item in memory.kept if f"keep:{item}" not in keys],
        "refused": [] if "refused" in keys else memory.refused,
        "photo": None if "photo" in keys else memory.photo,
    }
    return memory.model_copy(update=changes)


def _chips(voice: Voice, memory: Memory) -> Iterator[Chip]:
    brief = memory.brief
    if brief.audience:
        yield Chip("audience", voice.word(brief.audience))
    groups: dict[str, list[Wish]] = {}
    for wish in (*brief.wishes, *brief.words):
        groups.setdefault(wish_key(wish), []).append(wish)
    for key, wishes in groups.items():
        yield Chip(key, voice.phrase(wishes))
    for wish in brief.refusals:
        yield Chip(_refusal_key(wish), voice.say("refusal", voice.phrase([wish])))
    if brief.budget is not None:
        yield Chip("budget", voice.say("budget", voice.money(brief.budget)))
    for key, (slots, sizes) in _sizes(brief).items():
        garment = voice.word(str(slot_word(slots[0]))) if len(slots) == 1 else ""
        yield Chip(key, f"{garment} {voice.say('size', '/'.join(sizes))}".strip())
    if memory.photo:
        yield Chip("photo", voice.say("photo"))
    for item in memory.kept:
        yield Chip(f"keep:{item}", voice.say("kept", voice.item(item)))
    if memory.refused:
        yield Chip("refused", voice.say("refused", len(memory.refused)))


def _refusal_key(wish: Wish) -> str:
    return f"no:{wish}"


def _sizes(brief: Brief) -> dict[str, tuple[list[str], tuple[str, ...]]]:
    """Slots that share their sizes share a chip."""
    slots_by_sizes: dict[tuple[str, ...], list[str]] = {}
    for slot in dict(brief.sizes):
        slots_by_sizes.setdefault(tuple(size for where, size in brief.sizes if where == slot), []).append(slot)
    return {f"size:{slots[0]}": (slots, sizes) for sizes, slots in slots_by_sizes.items()}
