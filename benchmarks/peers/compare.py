"""modiste's accuracy beside that of the open recommenders, with an interval for each ratio.

    python benchmarks/peers/compare.py FOLDER
    python benchmarks/peers/compare.py FOLDER --peers implicit-bpr --models bpr-mf --tune-for auc

Each peer's settings and epochs are chosen on a split of the training events, from the grid in peers.toml. It is then
trained on all of them. modiste is not tuned. One piece of code scores all, on the same shoppers.
"""

import argparse
from dataclasses import dataclass, field

import numpy as np
from running import PEERS, Peer
from task import Task, common_arguments, opened

from modiste.cli.output import say, show_rows
from modiste.cores import core_count
from modiste.evaluation.exam import Exam, Ranker
from modiste.metrics import mean_of, ratio_of


@dataclass(frozen=True)
class Entry:
    name: str
    seconds: float
    remark: str
    marks: dict[str, np.ndarray] = field(repr=False)


def marks_on(task: Task, ranker_for) -> dict[str, np.ndarray]:
    def marked(exam: Exam) -> dict[str, np.ndarray]:
        return exam.mark(ranker_for(exam)).by_metric

    known = marked(task.known)
    marks = {metric: known[metric] for metric in ("ndcg@10", "hit@10", "auc")}
    return marks | ({"new auc": marked(task.new)["auc"]} if task.new else {})


def tuned(peer: Peer, validation: Task, options: argparse.Namespace, threads: int) -> tuple[dict, int]:
    """The best settings and number of epochs. A training that time cut short gets all its epochs again."""
    exam, tried = validation.known, []
    for settings in peer.grid[: options.grid]:
        for point in peer.train(validation, settings, peer.stops(2), options.seconds, threads):
            score = np.nanmean(exam.mark(point.ranker(exam)).by_metric[options.tune_for])
            tried.append((score, settings, peer.epochs[1] if point.capped else point.epochs))
            say(f"  {settings}, epoch {point.epochs}: {options.tune_for} {score:.4f}", error=True)
    return max(tried, key=lambda trial: trial[0])[1:]


def peer_entry(name: str, test: Task, validation: Task | None, options: argparse.Namespace, threads: int) -> Entry:
    say(name, error=True)
    peer = PEERS[name]
    settings, epochs = tuned(peer, validation, options, threads) if validation else (peer.grid[0], peer.epochs[1])
    (point,) = peer.train(test, settings, [epochs], options.seconds, threads)
    tuning = f"best of {len(peer.grid[: options.grid])}" if validation else "NOT TUNED"
    length = (
        f"CAPPED at {options.seconds:g} s in epoch {point.epochs} of {epochs}" if point.capped else f"{epochs} epochs"
    )
    return Entry(name, point.seconds, f"{tuning}; {length}; {settings}", marks_on(test, point.ranker))


def show(ours: list[Entry], theirs: list[Entry]) -> None:
    def written(figure, spec: str) -> str:
        return "" if figure is None else format(figure, spec)

    rows = [
        {"model": entry.name, "train s": entry.seconds}
        | {metric: written(mean_of(values), ".4f") for metric, values in entry.marks.items()}
        for entry in ours + theirs
    ]
    show_rows(rows, "table", title="Figures, with 95% intervals")
    ratios = [
        {"ratio": f"{one.name} / {other.name}"}
        | {metric: written(ratio_of(values, other.marks[metric]), ".3f") for metric, values in one.marks.items()}
        for one in ours
        for other in theirs
    ]
    show_rows(ratios, "table", title="Ratios, with 95% intervals from a paired bootstrap over shoppers")
    for entry in ours + theirs:
        say(f"{entry.name}: {entry.remark}")


def main() -> None:
    parser = common_arguments(__doc__)
    parser.add_argument("--peers", nargs="*", choices=PEERS, default=list(PEERS))
    parser.add_argument("--models", nargs="*", default=["ensemble"], help="modiste's (default: ensemble)")
    parser.add_argument("--grid", type=int, default=4, help="the most settings to try; 0 takes the first, untuned")
    parser.add_argument("--tune-for", choices=["ndcg@10", "auc"], default="ndcg@10")
    parser.add_argument("--shoppers", type=int, default=12_000, help="the most to ask in the test (default: 12,000)")
    parser.add_argument("--validation-shoppers", type=int, default=4_000, help="and in tuning (default: 4,000)")
    options = parser.parse_args()
    threads = core_count(options.threads)
    with opened(options) as data:
        test, ours = data.test(options.shoppers), []
        for settings in [data.bench.settings_with(model=model) for model in options.models]:
            trained = data.bench.train(test.known.trails, settings)
            ranker = Ranker(trained.ranker.scores)  # as with `among`: the peers keep no places for new items either
            remark = " ".join([f"settings {options.set}." if options.set else "default settings.", *trained.notes])
            ours.append(Entry(settings.model, trained.seconds, remark, marks_on(test, lambda _, r=ranker: r)))
        validation = data.validation(options.validation_shoppers) if options.grid else None
        able = [name for name in options.peers if data.has_photos or not PEERS[name].needs_photos]
        theirs = [peer_entry(name, test, validation, options, threads) for name in able]
    say(
        f"{options.folder.name}: {len(test.known.shoppers):,} shoppers, ranking the {test.known.pool.sum():,} items "
        f"with {data.fewest_events} or more training events; {threads} threads."
    )
    show(ours, theirs)
    for name in (name for name in options.peers if name not in able):
        say(f"{name}: left out, since there are no photos")


if __name__ == "__main__":
    main()
