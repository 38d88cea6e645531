"""How long work tells its caller how far it has come."""

from collections.abc import Callable

Progress = Callable[[str, int, int], None]  # the step's name, the work done, and the work in all


def silent(step: str, done: int, total: int) -> None:
    """The progress of a caller who is not watching."""
