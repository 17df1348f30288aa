"""Defines the error for a text that qmaster would refuse."""


class RefusedValue(ValueError):
    """qmaster would refuse this text. The message says why, without a capital or a full stop."""

    def __init__(self, why: str, code: str = "bad-value") -> None:
        super().__init__(why)
        self.code = code
