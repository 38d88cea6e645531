"""Comparing outfit models on a shop's curated outfits, or else on its baskets."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from modiste.cores import using_threads
from modiste.errors import NotReadyError
from modiste.evaluation.bench import Bench
from modiste.evaluation.outfit_exam import LOOK_CHOICES, OutfitExam
from modiste.evaluation.results import Evaluation, Result
from modiste.events import STRENGTH, trails_of
from modiste.outfits import Groups, Matcher, StyleDistance, folds, groups_from_lists
from modiste.outfits.groups import as_outfits, usable
from modiste.splits import Split
from modiste.training import Snapshot, baskets_of, fit_compatibility

FOLDS = 5  # of curated outfits, of which one is held out
FEWEST_CURATED = 50


def add_outfits(evaluation: Evaluation, bench: Bench, split: Split) -> None:
    snapshot, rng = replace(bench.snapshot, log=split.training), np.random.default_rng(bench.settings.seed)
    item_count = len(snapshot.content)
    curated = usable(groups_from_lists(snapshot.outfits, item_count))
    if curated.shape[0] >= FEWEST_CURATED:
        held = folds(curated, FOLDS, rng) == 0
        trained, held_out = curated[np.flatnonzero(~held)], curated[np.flatnonzero(held)]
        snapshot, source = replace(snapshot, outfits=_lists(trained)), f"curated, of {curated.shape[0]:,}"
    else:
        trained, later = (
            baskets_of(trails_of(log, snapshot.shopper_count), item_count) for log in (split.training, split.held_out)
        )
        held_out, source = as_outfits(later, snapshot.traits.slot, rng), "baskets"
    if not held_out.shape[0] or not len((exam := OutfitExam.of(held_out, trained, snapshot.traits, rng)).blanks):
        raise NotReadyError(
            f"Scoring outfits needs {FEWEST_CURATED} curated ones, or held-out baskets with several kinds of garment, "
            "and four items of a type to choose from. Import more outfits or orders."
        )
    with using_threads(bench.settings.threads):
        evaluation.outfit_models = [Result(name, exam.mark(matcher)) for name, matcher in _matchers(bench, snapshot)]
    evaluation.facts |= {"held-out outfits": f"{held_out.shape[0]:,} {source}", "blanks to fill": len(exam.blanks)}
    if not len(exam.looks):
        evaluation.notes.append(f"Complete-the-look recall needs {LOOK_CHOICES} items of one slot and popularity.")


def _matchers(bench: Bench, snapshot: Snapshot) -> Iterator[tuple[str, Matcher]]:
    """The paper's style space is learnt from events. With none, the photos that it starts from stand in."""
    has_events, content = (STRENGTH[snapshot.log.kinds] > 0).any(), snapshot.content
    for name in ("learnt", "style-distance") if has_events else ("learnt",):
        model = fit_compatibility(snapshot, bench.settings_with(compatibility=name), bench.progress)
        yield name, model.over(content, snapshot.traits)
    if not has_events and content.photos.shape[1]:
        yield "photo-distance", StyleDistance(content.photos)


def _lists(groups: Groups) -> list[np.ndarray]:
    return np.split(groups.indices, groups.indptr[1:-1]) if groups.shape[0] else []
