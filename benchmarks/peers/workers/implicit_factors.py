"""implicit's ALS or BPR."""

from implicit.cpu.als import AlternatingLeastSquares
from implicit.cpu.bpr import BayesianPersonalizedRanking
from protocol import Run, serve
from threadpoolctl import threadpool_limits


def train(run: Run) -> None:
    kind = AlternatingLeastSquares if "alpha" in run.settings else BayesianPersonalizedRanking
    model = kind(iterations=run.epochs, num_threads=run.threads, random_state=0, **run.settings)

    def after_epoch(*_: object) -> None:
        run.report(lambda: (model.user_factors[run.asked], run.for_all_items(model.item_factors)))

    model.fit(run.matrix, show_progress=False, callback=after_epoch)


with threadpool_limits(1, "blas"):  # as implicit advises, since it has threads of its own
    serve(train)
