"""The one error that users are meant to see."""


class InputError(ValueError):
    """The data or the settings cannot be used. The message gives place, finding and remedy."""
