"""LightFM with the WARP loss, on item ids and the TF-IDF of their attributes."""

import numpy as np
from lightfm import LightFM
from protocol import Run, serve
from scipy.sparse import hstack, identity


def train(run: Run) -> None:
    model = LightFM(loss="warp", random_state=0, **run.settings)
    features = hstack([identity(run.words.shape[0], format="csc")[:, run.met], run.words], "csr", np.float32)
    known, events = features[run.met], run.matrix.tocoo()

    def vectors() -> tuple[np.ndarray, np.ndarray]:
        shoppers = model.get_user_representations()[1][run.asked]
        biases, items = model.get_item_representations(features)
        return np.column_stack([np.ones(len(shoppers)), shoppers]), np.column_stack([biases, items])

    for _ in range(run.epochs):
        model.fit_partial(events, item_features=known, num_threads=run.threads)
        run.report(vectors)


serve(train)
