"""Adding up prices, which must be in one currency."""

from collections.abc import Sequence

import numpy as np

from modiste.engine.view import View
from modiste.styling.orders import Money


def total_price(view: View, prices: Money, items: Sequence[int]) -> float | None:
    currencies = {view.state.catalog.row(item)["currency"] for item in items} - {None}
    total = float(prices[list(items)].sum())
    return None if np.isnan(total) or len(currencies) > 1 else round(total, 6)


def budget_prices(view: View, prices: Money) -> Money:
    """A budget is in the shop's main currency, so a price in another counts as none."""
    if len(foreign := view.state.catalog.foreign):
        prices = prices.copy()
        prices[foreign] = np.nan
    return prices
