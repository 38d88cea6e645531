"""Training a peer in an environment of its own."""

import json
import os
import subprocess
import sys
import tempfile
import tomllib
import venv
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

import numpy as np
from task import Task

from modiste.evaluation.exam import Exam, Ranker

HERE = Path(__file__).resolve().parent
ENVIRONMENTS = HERE.parents[1] / ".peers"
_CONFIG = tomllib.loads((HERE / "peers.toml").read_text("utf-8"))
_SHOPPERS_AT_ONCE = 128


@dataclass(frozen=True)
class Checkpoint:
    """A peer's model part-way through its training."""

    settings: dict
    epochs: int
    seconds: float
    capped: bool  # time ran out here
    asked: np.ndarray  # the shoppers, sorted, that `shoppers` has a row for
    shoppers: np.ndarray
    items: np.ndarray

    def ranker(self, exam: Exam) -> Ranker:
        places = {shopper: place for place, shopper in enumerate(exam.shoppers.tolist())}
        vectors = self.shoppers[np.searchsorted(self.asked, exam.shoppers)]

        @lru_cache(maxsize=1)
        def block(number: int) -> np.ndarray:
            return vectors[number * _SHOPPERS_AT_ONCE :][:_SHOPPERS_AT_ONCE] @ self.items.T

        def scores(query, eligible):
            number, row = divmod(places[query.shopper], _SHOPPERS_AT_ONCE)
            return block(number)[row]

        return Ranker(scores)


@dataclass(frozen=True)
class Peer:
    environment: str
    worker: str
    epochs: list[int]
    grid: list[dict]
    needs_photos: bool = False

    def stops(self, growth: float, first: int | None = None) -> list[int]:
        """The epochs after which the model is scored."""
        stops = [first or self.epochs[0]]
        while stops[-1] < self.epochs[1]:
            stops.append(min(max(round(stops[-1] * growth), stops[-1] + 1), self.epochs[1]))
        return stops

    def train(self, task: Task, settings: dict, stops: list[int], seconds: float, threads: int) -> Iterator[Checkpoint]:
        """Leaves out a model that has diverged."""
        limits = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), str(threads))
        with tempfile.TemporaryDirectory() as out:
            order = {"settings": settings, "stops": stops, "seconds": seconds, "threads": threads, "out": out}
            command = [self.python(), HERE / "workers" / self.worker, task.folder, json.dumps(order)]
            done = subprocess.run(command, env=os.environ | limits, capture_output=True, text=True)
            if done.returncode:
                sys.exit(f"{self.worker} failed:\n{done.stderr}")
            for path in sorted(Path(out).iterdir()):
                with np.load(path) as saved:
                    facts = [saved[name].item() for name in ("epochs", "seconds", "capped")]
                    shoppers, items = saved["shoppers"], saved["items"]
                if np.isfinite(shoppers).all() and np.isfinite(items).all():
                    yield Checkpoint(settings, *facts, task.asked, shoppers, items)

    def python(self) -> Path:
        """The environment is made on first use, and again when its pins change."""
        folder, installs = ENVIRONMENTS / self.environment, _CONFIG["environments"][self.environment]
        python, record = folder / "bin" / "python", folder / "installed.json"
        if not record.exists() or json.loads(record.read_text()) != installs:
            print(f"Installing {self.environment} in {folder}", file=sys.stderr)
            venv.create(folder, with_pip=True, symlinks=True)
            for requirements in installs:
                subprocess.run([python, "-m", "pip", "install", "--quiet", *requirements], check=True)
            record.write_text(json.dumps(installs))
        return python


PEERS = {name: Peer(**fields) for name, fields in _CONFIG["peers"].items()}
