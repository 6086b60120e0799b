"""The one error that users are meant to see."""


class InputError(ValueError):
    """Bad input. The message is plain text that names the offender, what is allowed, and the remedy."""

    def __init__(self, message: str, *, field: str = "") -> None:
        super().__init__(message)
        # The argument at fault. A page shows the message beside its control of that name.
        self.field = field

    def copy(self) -> "InputError":
        """Without the traceback, which holds on to the whole input."""
        return InputError(str(self), field=self.field)
