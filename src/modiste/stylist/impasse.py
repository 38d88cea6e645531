"""What to say when nothing fits."""

from dataclasses import replace

import numpy as np

from modiste.recommend.base import Query
from modiste.stylist.chips import Chip, chips_of, without
from modiste.stylist.dressing import commission_for
from modiste.stylist.memory import Memory
from modiste.stylist.questions import Question
from modiste.stylist.voice import Voice

_SUSPECTS = ("budget", "size", "keep", "wish", "photo", "refused", "no")  # kinds of chip, the likeliest first
_MOST_TRIED = 6


def way_out(voice: Voice, query: Query, memory: Memory) -> tuple[str, Question]:
    """Says so, and offers to give up the one wish without which there would be an outfit."""
    view = voice.view
    newest_first = [chip for chip in reversed(chips_of(view, memory)) if _kind(chip) in _SUSPECTS]
    for chip in sorted(newest_first, key=lambda chip: _SUSPECTS.index(_kind(chip)))[:_MOST_TRIED]:
        commission = commission_for(view, query, without(memory, [chip.key]))
        if not commission.order.is_possible or not commission.fulfilled():
            continue
        priced = replace(commission.order, budget=0)
        least = float(np.ceil(priced.least_cost + priced.costs(priced.given).sum()))
        if chip.key == "budget" and np.isfinite(least):
            sentence = voice.say("over budget", voice.money(memory.brief.budget or 0), voice.money(least))
            return sentence, Question("raise", least, voice.money(least))
        return voice.say("nothing"), Question("drop", chip.key, chip.label)
    return voice.say("nothing"), Question("anew")


def _kind(chip: Chip) -> str:
    return chip.key.partition(":")[0]
