"""The package's exceptions and its warning."""

import re

_FLAG = re.compile(r"(?<!\S)--([a-z][a-z-]*[a-z])")


def with_keywords(message: str) -> str:
    """The message, with each flag such as --max-rounds written as the keyword `max_rounds`."""
    return _FLAG.sub(lambda flag: f"`{flag[1].replace('-', '_')}`", message)


class ParlorError(Exception):
    """A job could not be done. The message names the cause."""

    def __init__(self, message: str) -> None:
        super().__init__(with_keywords(message))


class RequestError(ParlorError, ValueError):
    """The arguments make no sense, whatever the files hold."""


class InputError(ParlorError, ValueError):
    """An input could not be read. The message names it, the place and the cause."""


class OutputError(ParlorError, OSError):
    """A file could not be written."""


class ParlorWarning(UserWarning):
    """Something that the command would print as a note, such as a file that was passed over."""
