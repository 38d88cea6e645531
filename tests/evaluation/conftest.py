from datetime import UTC, datetime, timedelta

import numpy as np
import pytest


@pytest.fixture
def sales():
    """240 shoppers in 6 clans, each of which buys from its own 20 items. One purchase a week, for six weeks."""
    rng, start = np.random.default_rng(0), datetime(2024, 1, 1, tzinfo=UTC)
    return [
        {"user_id": f"u{user}", "item_id": f"i{user % 6 * 20 + item}", "timestamp": start + timedelta(weeks=week)}
        for user in range(240)
        for week, item in enumerate(rng.choice(20, 6, replace=False, p=np.arange(11, 31) / 410))
    ]


@pytest.fixture
def selling_shop(shop, sales):
    shop.update_items([{"item_id": f"i{item}", "title": f"thing {item}"} for item in range(130)])
    shop.record(sales)
    shop.configure(factors=8, epochs=12)
    return shop
