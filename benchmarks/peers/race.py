"""How long modiste takes to reach a peer's best figure, beside the peer's own time, on equal threads.

    python benchmarks/peers/race.py FOLDER bpr     # bpr-mf and implicit's BPR, to its best AUC, at equal factors
    python benchmarks/peers/race.py FOLDER vbpr    # vbpr and Cornac's VBPR, likewise
    python benchmarks/peers/race.py FOLDER als     # graph (or any --model) and implicit's ALS, to its best NDCG@10

The rules favour the peer. Its settings are chosen on the test itself, and its clock stops as soon as any of them
comes within half a percent of its best. modiste must reach the best itself. Neither clock counts loading or scoring.
"""

import time
from collections.abc import Iterator

import numpy as np
from running import PEERS
from task import common_arguments, opened

from modiste.cli.output import say, show_rows
from modiste.cores import core_count, using_threads
from modiste.evaluation.bench import Bench
from modiste.evaluation.exam import Ranker
from modiste.events import Trails
from modiste.recommend.base import Job
from modiste.recommend.factors.layout import layout_of
from modiste.recommend.factors.trainer import Trainer
from modiste.settings import Settings

RACES = {
    "bpr": ("implicit-bpr", "bpr-mf", "auc"),
    "vbpr": ("cornac-vbpr", "vbpr", "auc"),
    "als": ("implicit-als", "graph", "ndcg@10"),
}
BY_EPOCH = ("bpr-mf", "vbpr", "fpmc", "fossil", "context")
NEAR = 0.995
GROWTH = 1.4  # of the number of epochs, from one scoring to the next
WARM_UP_SHOPPERS = 2_000


def our_stages(bench: Bench, trails: Trails, settings: Settings) -> Iterator[tuple[int | None, float, Ranker]]:
    """The epochs and seconds so far, and the model. One that does not learn by epochs has a single stage."""
    if settings.model not in BY_EPOCH:
        trained = bench.train(trails, settings)
        yield None, trained.seconds, Ranker(trained.ranker.scores)
        return
    content, seconds, next_stop, started = bench.snapshot.content, 0.0, 1, time.perf_counter()
    trainer, liked = (
        Trainer(layout_of(settings.model, settings, content), Job(trails, content, settings)),
        trails.liked(),
    )
    for epoch in range(1, settings.epochs + 1):
        with using_threads(settings.threads):
            trainer.run_epoch(liked)
        if epoch in (next_stop, settings.epochs):
            model = trainer.model()
            seconds += time.perf_counter() - started
            yield epoch, seconds, Ranker(model.scores)
            next_stop, started = max(epoch + 1, round(epoch * GROWTH)), time.perf_counter()


def main() -> None:
    parser = common_arguments(__doc__)
    parser.add_argument("race", choices=RACES)
    parser.add_argument("--model", help="modiste's runner, in place of the race's own")
    parser.add_argument("--grid", type=int, default=4, help="the most settings of the peer's to try (default: 4)")
    parser.add_argument("--shoppers", type=int, default=4_000, help="the most to ask (default: 4,000)")
    options = parser.parse_args()
    (name, model, metric), threads = RACES[options.race], core_count(options.threads)
    peer, model = PEERS[name], options.model or model
    with opened(options) as data:
        if peer.needs_photos and not data.has_photos:
            parser.error(f"{name} needs photos.zip or --vectors")
        task = data.test(options.shoppers)
        exam = task.known

        def row(runner: str, epochs: int | None, seconds: float, ranker: Ranker) -> dict:
            figure = float(np.nanmean(exam.mark(ranker).by_metric[metric]))
            return {"runner": runner, "epochs": epochs, "seconds": seconds, metric: figure}

        stops = peer.stops(GROWTH, first=max(1, peer.epochs[0] // 4))
        theirs = [
            row(f"{name} {settings}{' CAPPED' * point.capped}", point.epochs, point.seconds, point.ranker(exam))
            for settings in peer.grid[: options.grid]
            for point in peer.train(task, settings, stops, options.seconds, threads)
        ]
        best = max(stage[metric] for stage in theirs)
        equal_factors = {"factors": peer.grid[0]["factors"]} if metric == "auc" else {}
        settings = data.bench.settings_with(model=model, **equal_factors)

        started, few = time.perf_counter(), exam.trails.keep(exam.trails.shoppers < WARM_UP_SHOPPERS)
        next(our_stages(data.bench, few, settings))
        warm_up, ours = time.perf_counter() - started, []
        for stage in our_stages(data.bench, exam.trails, settings):
            ours.append(row(f"modiste {model}", *stage))
            if ours[-1][metric] >= best:
                break

    show_rows([stage | {metric: f"{stage[metric]:.4f}"} for stage in theirs + ours], "table")
    their_time, our_time = (
        min(stage["seconds"] for stage in theirs if stage[metric] >= NEAR * best),
        ours[-1]["seconds"],
    )
    say(f"{options.folder.name}, {len(exam.shoppers):,} shoppers, {threads} threads.")
    say(f"Not counted: {warm_up:.1f} s of warm-up, in which modiste compiles its kernels or loads them.")
    say(f"{name}'s best {metric} is {best:.4f}. It comes within {1 - NEAR:.1%} of that in {their_time:.2f} s.")
    if any(stage[metric] == best and stage["runner"].endswith("CAPPED") for stage in theirs):
        say("It was still improving when its time ran out, so that may not be its true best. Raise --seconds.")
    if ours[-1][metric] >= best:
        say(f"{model} reaches it in {our_time:.2f} s, at {their_time / our_time:.1f} times the peer's speed.")
    else:
        say(f"{model} does not reach it. Its best is {max(stage[metric] for stage in ours):.4f}.")


if __name__ == "__main__":
    main()
