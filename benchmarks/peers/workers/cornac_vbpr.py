"""Cornac's VBPR, on the photo features that modiste's has."""

from itertools import count

import numpy as np
import torch
import torch._dynamo  # else Adam loads it with the clock running
from cornac.data import Dataset, ImageModality
from cornac.models import VBPR
from protocol import Run, serve
from torch.optim.optimizer import register_optimizer_step_post_hook


def train(run: Run) -> None:
    torch.set_num_threads(run.threads)
    numbers = [{number: number for number in range(size)} for size in run.matrix.shape]
    events = Dataset(*run.matrix.shape, *numbers, (run.shoppers, run.items, np.ones(len(run.items))), seed=0)
    events.add_modalities(item_image=ImageModality(features=run.photos[run.met]))
    settings = dict(run.settings)
    factors = settings.pop("factors")
    model = VBPR(k=factors, k2=factors, n_epochs=run.epochs, verbose=False, seed=0, **settings)
    steps, steps_an_epoch = count(1), events.num_batches(model.batch_size)

    def vectors(optimiser: torch.optim.Optimizer) -> tuple[np.ndarray, np.ndarray]:
        """Cornac shows its parameters only once it has finished, but its optimiser holds them."""
        bias, shoppers, items, tastes, projection, photo_bias = (
            parameter.detach().numpy() for parameter in optimiser.param_groups[0]["params"]
        )
        biases = run.for_all_items(bias[:, None]) + run.photos @ photo_bias
        return (
            np.column_stack([np.ones(len(run.asked)), shoppers[run.asked], tastes[run.asked]]),
            np.column_stack([biases, run.for_all_items(items), run.photos @ projection]),
        )

    def after_step(optimiser: torch.optim.Optimizer, *_: object) -> None:
        run.report(lambda: vectors(optimiser), epoch_ends=next(steps) % steps_an_epoch == 0)

    register_optimizer_step_post_hook(after_step)
    model.fit(events)


serve(train)
