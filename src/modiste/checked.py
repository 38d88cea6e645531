"""Values from users, checked against their declared types."""

from typing import Any, Self

from pydantic import BaseModel, ConfigDict, ValidationError

from modiste.errors import BadValueError


class Checked(BaseModel):
    model_config = ConfigDict(
        frozen=True, extra="forbid", allow_inf_nan=False, coerce_numbers_to_str=True, defer_build=True
    )

    @classmethod
    def of(cls, /, **values: Any) -> Self:
        """Like the constructor, but None means the default and a bad value is a ModisteError."""
        try:
            return cls(**{name: value for name, value in values.items() if value is not None})
        except ValidationError as error:
            first = error.errors()[0]
            field = str(first["loc"][0]) if first["loc"] else "request"
            if first["type"] == "extra_forbidden":
                raise BadValueError(field, f"is not an option. Choose from {', '.join(cls.model_fields)}.") from None
            raise BadValueError(field, f"{first['msg'].removeprefix('Value error, ').rstrip('.')}.") from None
