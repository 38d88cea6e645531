"""Which SKUs are in a shopper's sizes."""

import numpy as np
from numpy.typing import NDArray

from modiste.catalog import AUDIENCES, SLOTS
from modiste.content import Mask, Numbers
from modiste.engine.view import View
from modiste.kernels import kernel
from modiste.requests import Sizes


def skus_in_sizes(view: View, sizes: Sizes) -> Mask:
    """A slot with no size given takes any. A label is read by the slot and audience of its item."""
    by_slot = sizes if isinstance(sizes, dict) else dict.fromkeys(SLOTS, sizes)
    stock, traits = view.state.stock, view.model.traits
    labels, codes = stock.sizes
    fits = np.ones((len(SLOTS), len(AUDIENCES), len(labels)), bool)
    for slot, wanted in by_slot.items():
        for number, audience in enumerate(AUDIENCES):
            fits[SLOTS.index(slot), number] = view.size_chart.fits(labels, wanted, slot=slot, audience=audience)
    return _looked_up(fits, traits.slot, traits.audience, stock.items, codes)


@kernel(nogil=True)
def _looked_up(
    fits: Mask, slots: NDArray[np.int8], audiences: NDArray[np.int8], items: Numbers, codes: Numbers
) -> Mask:
    found = np.empty(len(items), np.bool_)
    for sku in range(len(items)):  # unsigned indices spare numba its checks for negative ones
        item = np.uint32(items[sku])
        found[sku] = fits[np.uint8(slots[item]), np.uint8(audiences[item]), np.uint32(codes[sku])]
    return found
