"""What goes with what."""

from modiste.outfits.baseline import StyleDistance
from modiste.outfits.compatibility import Compatibility
from modiste.outfits.groups import Groups, folds, groups_from_lists, groups_from_rows
from modiste.outfits.learning import learn_compatibility
from modiste.outfits.matcher import Evidence, Matcher
from modiste.outfits.questions import Questions, make_questions

__all__ = [
    "Compatibility",
    "Evidence",
    "Groups",
    "Matcher",
    "Questions",
    "StyleDistance",
    "folds",
    "groups_from_lists",
    "groups_from_rows",
    "learn_compatibility",
    "make_questions",
]
