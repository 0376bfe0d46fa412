"""Failures that a user is told about in one line."""


class DocshiftError(Exception):
    """A failure whose message is ready to show."""


class SourceError(DocshiftError):
    """One file or symbol cannot be handled. The others can go on."""


class SettingsError(DocshiftError):
    """A setting or an argument is wrong."""


class ModelError(DocshiftError):
    """The model cannot be loaded or reached."""


class Cancelled(Exception):
    """The caller no longer wants the result."""


def describe(error: BaseException) -> str:
    """Give an exception's cause in one line."""
    if isinstance(error, OSError) and error.strerror:
        return error.strerror.lower()
    return next(iter(str(error).strip().splitlines()), type(error).__name__)
