"""Asking a matcher about outfits that it never saw."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from modiste.language import Traits
from modiste.metrics import Estimate, chance_in_top, mean_of, pooled_auc
from modiste.outfits import Groups, Matcher, Questions, make_questions

MOST_OUTFITS = 1_000
BLANK_CHOICES = 4
LOOK_CHOICES, LOOK_TOP = 50, 5


@dataclass(frozen=True)
class OutfitExam:
    """Wrong choices have the answer's type and popularity, so neither gives it away."""

    blanks: Questions
    looks: Questions  # with more choices, where a type has enough items

    @classmethod
    def of(cls, held_out: Groups, trained: Groups, traits: Traits, rng: np.random.Generator) -> Self:
        held_out = held_out[rng.permutation(held_out.shape[0])[:MOST_OUTFITS]]
        blanks, looks = (
            make_questions(held_out, trained, [traits.garment, traits.slot], rng, wrong=choices - 1)
            for choices in (BLANK_CHOICES, LOOK_CHOICES)
        )
        return cls(blanks, looks)

    def mark(self, matcher: Matcher) -> dict[str, Estimate | None]:
        right, outfits = _found(matcher, self.blanks, 1), _outfits_of(self.blanks)
        return {
            "fill the blank": mean_of(right, outfits),
            "new fill the blank": mean_of(np.where(self.blanks.new, right, np.nan), outfits),
            "compatibility auc": self._compatibility_auc(matcher, outfits),
            f"recall@{LOOK_TOP}": mean_of(_found(matcher, self.looks, LOOK_TOP), _outfits_of(self.looks)),
        }

    def _compatibility_auc(self, matcher: Matcher, outfits: np.ndarray) -> Estimate | None:
        """Of real outfits against made-up ones, in which a wrong choice replaces every item."""
        real, made_up = [], []
        for outfit in np.unique(outfits):
            choices = self.blanks.choices[outfits == outfit]
            answers, firsts = np.unique(choices[:, 0], return_index=True)
            if len(stand_ins := np.unique(choices[firsts, 1])) == len(answers) > 1:
                real.append(matcher.outfit_score(answers))
                made_up.append(matcher.outfit_score(stand_ins))
        return pooled_auc(np.array(real), np.array(made_up))


def _found(matcher: Matcher, questions: Questions, k: int) -> np.ndarray:
    scores = (matcher.full_scores(given, choices) for given, choices in questions)
    return np.array([chance_in_top(row[0], row[1:], k) for row in scores])


def _outfits_of(questions: Questions) -> np.ndarray:
    """A label that the questions about one outfit share: the sum of a random number for each of its items."""
    tags = np.random.default_rng(0).integers(2**40, size=questions.given.shape[1]).astype(float)
    return questions.given @ tags + tags[questions.choices[:, 0]]
