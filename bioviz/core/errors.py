"""The one error that users are meant to see."""

from collections.abc import Iterator
from contextlib import contextmanager


class InputError(ValueError):
    """Bad input. The message is plain text that names the offender, what is allowed, and the remedy."""

    def __init__(self, message: str, *, field: str = "") -> None:
        super().__init__(message)
        # The argument at fault. A page shows the message beside its control of that name.
        self.field = field

    def copy(self) -> "InputError":
        """Without the traceback, which holds on to the whole input."""
        return InputError(str(self), field=self.field)


@contextmanager
def blaming(field: str) -> Iterator[None]:
    """An InputError from inside the block is put down to this field."""
    try:
        yield
    except InputError as error:
        raise InputError(str(error), field=field) from None
