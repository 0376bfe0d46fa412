"""Failures that a user is told about in one line."""

import sqlite3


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


# What is told to the user in a line, and is no fault of the program.
EXPECTED = (DocshiftError, OSError, sqlite3.Error)


def is_out_of_gpu_memory(error: RuntimeError) -> bool:
    """torch's allocator has a class for this, but the driver, cuBLAS and Metal have only words."""
    return any(sign in str(error) for sign in ("out of memory", "ALLOC_FAILED"))


def cache_fault(error: Exception) -> str:
    return f"the cache: {describe(error)}; DOCSHIFT_CACHE_DIR moves it"


def describe(error: BaseException) -> str:
    """Give an exception's cause in one line."""
    if isinstance(error, OSError) and error.strerror:
        return error.strerror.lower()
    return next(iter(str(error).strip().splitlines()), type(error).__name__)
