"""Learning what goes together, from outfits, else baskets, else coherence."""

from typing import cast

import numpy as np

from modiste.events import Trails, trails_of
from modiste.model.style_space import StyleSpace
from modiste.outfits import Compatibility, Groups, groups_from_lists, groups_from_rows, learn_compatibility
from modiste.progress import Progress, silent
from modiste.recommend.base import Job
from modiste.recommend.factors.model import FactorModel
from modiste.recommend.fitting import fit_recommender
from modiste.settings import Settings
from modiste.training.earlier import Earlier
from modiste.training.snapshot import Snapshot


def fit_compatibility(
    snapshot: Snapshot,
    settings: Settings,
    progress: Progress = silent,
    *,
    trails: Trails | None = None,
    earlier: Earlier | None = None,
) -> Compatibility | StyleSpace:
    """`.over(snapshot.content, snapshot.traits)` of the result is a `Matcher`. `trails` are the snapshot's, if at hand.

    The style-distance baseline needs events. With none, the learnt model stands in.
    """
    trails = trails_of(snapshot.log, snapshot.shopper_count) if trails is None else trails
    content = snapshot.content
    if settings.compatibility == "style-distance" and (trails.weights > 0).any():
        job = Job(trails, content, settings.model_copy(update={"model": "context"}), progress)
        return StyleSpace(cast(FactorModel, fit_recommender(job)).targets)
    groups = {
        "outfits": groups_from_lists(snapshot.outfits, len(content)),
        "baskets": baskets_of(trails, len(content)),
        "rejected": groups_from_lists(snapshot.rejected_outfits, len(content)),
    }
    return (earlier or Earlier()).part(
        "outfits",
        (content, snapshot.traits, *groups.values(), settings.seed),
        lambda model: model.compatibility,
        lambda: learn_compatibility(content, snapshot.traits, **groups, seed=settings.seed, progress=progress),
    )


def baskets_of(trails: Trails, item_count: int) -> Groups:
    """What was bought at one time and kept, oldest first."""
    bought = trails.bought()
    baskets = bought.baskets()
    days = np.nan_to_num(bought.days[np.unique(baskets, return_index=True)[1]], nan=-np.inf)
    return groups_from_rows(np.argsort(days, kind="stable").argsort()[baskets], bought.items, item_count)


def compatibility_notes(model: Compatibility | StyleSpace, settings: Settings) -> list[str]:
    notes = []
    if settings.compatibility == "style-distance" and not isinstance(model, StyleSpace):
        notes.append("style-distance needs events, so outfits use the learnt model. Import sales or views.")
    if model.source == "coherence":
        notes.append(
            "There are no outfits, or baskets of several kinds of garment, so pieces are matched by colour, formality "
            "and season. Import or save some outfits to teach the shop's own taste."
        )
    return notes
