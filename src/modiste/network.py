"""A small neural network and its optimiser, in numpy."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from modiste.content import Floats


@dataclass(frozen=True)
class Network:
    """A linear map, plus one hidden layer of rectified units."""

    direct: Floats
    inner: Floats
    bias: Floats
    outer: Floats

    @classmethod
    def random(cls, inputs: int, hidden: int, outputs: int, rng: np.random.Generator) -> "Network":
        def layer(rows: int, columns: int, scale: float) -> Floats:
            return rng.normal(0, scale / np.sqrt(rows), (rows, columns)).astype(np.float32)

        bias = np.full(hidden, 0.01, np.float32)  # an item of which nothing is known still gets an output
        return cls(layer(inputs, outputs, 0.3), layer(inputs, hidden, 0.7), bias, layer(hidden, outputs, 1))

    @classmethod
    def joined(cls, networks: list["Network"], mixing: Floats) -> "Network":
        """One network that gives the outputs of all of these, side by side, times `mixing`."""
        parts = list(zip(networks, np.split(mixing, len(networks)), strict=True))
        return cls(
            np.sum([network.direct @ part for network, part in parts], axis=0),
            np.hstack([network.inner for network in networks]),
            np.hstack([network.bias for network in networks]),
            np.vstack([network.outer @ part for network, part in parts]),
        )

    def __call__(self, inputs: Floats) -> Floats:
        return inputs @ self.direct + np.maximum(inputs @ self.inner + self.bias, 0) @ self.outer


class Trainer:
    """AdamW with dropout, which changes a network in place over a fixed number of steps."""

    def __init__(
        self, network: Network, rng: np.random.Generator, *, steps: int, rate: float, decay: float, dropout: float
    ) -> None:
        self._network, self._rng = network, rng
        self._steps, self._rate, self._decay, self._dropout = steps, rate, decay, dropout
        self._weights = [network.direct, network.inner, network.bias, network.outer]
        self._means = [np.zeros_like(weights) for weights in self._weights]
        self._squares = [np.zeros_like(weights) for weights in self._weights]
        self._done = 0

    def step(self, inputs: Floats, slope: Callable[[Floats], Floats]) -> None:
        """`slope` takes the outputs, and gives the gradient of the loss with respect to them."""
        network = self._network
        inputs = inputs * self._kept(inputs.shape)
        hidden = inputs @ network.inner + network.bias
        gate = (hidden > 0) * self._kept(hidden.shape)
        hidden *= gate
        outer = slope(inputs @ network.direct + hidden @ network.outer).astype(np.float32, copy=False)
        inner = outer @ network.outer.T * gate
        self._descend([inputs.T @ outer, inputs.T @ inner, inner.sum(axis=0), hidden.T @ outer])

    def _kept(self, shape: tuple[int, ...]) -> Floats:
        draws = self._rng.integers(0, 256, shape, dtype=np.uint8)
        return (draws >= round(256 * self._dropout)) * np.float32(1 / (1 - self._dropout))

    def _descend(self, gradients: list[Floats]) -> None:
        self._done += 1
        rate = self._rate * min(1, self._done / 10, 2.02 - 2 * self._done / self._steps)  # warm up, hold, fade
        unbiased = (1 - 0.99**self._done) ** 0.5 / (1 - 0.9**self._done)
        for weights, gradient, mean, square in zip(self._weights, gradients, self._means, self._squares, strict=True):
            mean += 0.1 * (gradient - mean)
            square += 0.01 * (gradient * gradient - square)
            weights *= 1 - rate * self._decay
            weights -= rate * unbiased * mean / (np.sqrt(square) + 1e-8)
