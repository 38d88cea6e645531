"""Next-item models. They are immutable, and know items and shoppers only by number."""
