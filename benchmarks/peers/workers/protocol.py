"""What every peer is given, and how it hands back its model. This runs in the peer's own environment.

Each peer scores by an inner product, so a model is a vector for each shopper who is asked and one for each item.
"""

import json
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import numpy as np
from scipy.sparse import csr_matrix, load_npz

Vectors = Callable[[], tuple[np.ndarray, np.ndarray]]


class Finished(Exception):
    """Ends a peer's training from inside its callback."""


class Run:
    """One training. Peers learn from the items that have events, numbered by their place in `met`."""

    def __init__(self, folder: Path, order: dict) -> None:
        arrays = np.load(folder / "task.npz")
        self.shoppers, self.asked, self.photos = arrays["shoppers"], arrays["asked"], arrays["photos"]
        self.met, self.items = np.unique(arrays["items"], return_inverse=True)  # each shopper's, oldest first
        self.matrix = csr_matrix((np.ones(len(self.items), np.float32), (self.shoppers, self.items)))
        self.words = csr_matrix(load_npz(folder / "words.npz"))
        self.settings, self.threads, self.epochs = order["settings"], order["threads"], max(order["stops"])
        self._stops, self._cap, self._out = order["stops"], order["seconds"], Path(order["out"])
        self._epochs_done = 0
        self._started = time.perf_counter()

    def for_all_items(self, vectors: np.ndarray) -> np.ndarray:
        """Zeros for the items that had no events."""
        spread = np.zeros((len(self.photos), vectors.shape[1]), np.float32)
        spread[self.met] = vectors
        return spread

    def report(self, vectors: Vectors, *, epoch_ends: bool = True) -> None:
        """Save the model at each stop, and when time is up. The clock stands still meanwhile."""
        seconds = time.perf_counter() - self._started
        self._epochs_done += epoch_ends
        complete = self._epochs_done == self.epochs
        capped = seconds >= self._cap and not complete
        if capped or (epoch_ends and self._epochs_done in self._stops):
            shoppers, items = (side.astype(np.float32) for side in vectors())
            facts = {"epochs": self._epochs_done + (not epoch_ends), "seconds": seconds, "capped": capped}
            np.savez(self._out / f"{seconds:014.6f}.npz", shoppers=shoppers, items=items, **facts)
            self._started = time.perf_counter() - seconds
        if capped or complete:
            raise Finished


def serve(train: Callable[[Run], None]) -> None:
    with suppress(Finished):
        train(Run(Path(sys.argv[1]), json.loads(sys.argv[2])))
