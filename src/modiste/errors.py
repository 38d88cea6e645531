"""The errors that a user can cause. Each message names the cause and the cure."""

from typing import Any


class ModisteError(Exception):
    """Base class of every error that a user can cause."""

    def __reduce__(self) -> tuple[Any, ...]:
        """So that it can cross between processes: the subclasses' arguments are not the message."""
        return _rebuilt, (type(self), *self.args), self.__dict__


def _rebuilt(kind: type[ModisteError], *message: object) -> ModisteError:
    return kind.__new__(kind, *message)


class BadFileError(ModisteError):
    """A file cannot be read, or one of its rows is wrong."""

    def __init__(self, file: object, cause: str, *, row: int | None = None) -> None:
        super().__init__(f"{file}: {cause}" if row is None else f"{file}, row {row}: {cause}")
        self.file, self.row, self.cause = str(file), row, cause


class BadValueError(ModisteError):
    """An argument or a setting has a value that cannot be used."""

    def __init__(self, field: str, cause: str) -> None:
        super().__init__(f"{field}: {cause}")
        self.field, self.cause = field, cause


class UnknownItemError(ModisteError):
    """A query names an item that the shop does not have."""

    def __init__(self, name: str) -> None:
        super().__init__(f"The shop has no item with the id, handle or SKU {name!r}. Check it, or import the item.")


class NotReadyError(ModisteError):
    """The shop lacks the data or the model that the request needs."""


class StoreError(ModisteError):
    """The shop's folder or database cannot be read or written."""


class MissingExtraError(ModisteError):
    """The request needs an optional dependency."""

    def __init__(self, extra: str, purpose: str) -> None:
        super().__init__(
            f"{purpose} needs the {extra} extra. Install modiste with it, as in a clone: pip install '.[{extra}]'"
        )
