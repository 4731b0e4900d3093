"""The one exception that unusable input raises."""

from pydantic import BaseModel, ValidationError


class InputError(ValueError):
    """A picture, option or model that cannot be used. The message names it and says why."""


def checked[Declared: BaseModel](declaration: type[Declared], values: object, source: str) -> Declared:
    """The values as their declared type, or an `InputError` that names each wrong one."""
    try:
        return declaration.model_validate(values)
    except ValidationError as error:
        faults = [
            f"{'.'.join(map(str, fault['loc']))}: "
            + (
                "no such setting"
                if fault["type"] == "extra_forbidden"
                else fault["msg"].removeprefix("Value error, ")
            )
            for fault in error.errors()
        ]
        raise InputError(f"{source}: {'; '.join(faults)}") from None
