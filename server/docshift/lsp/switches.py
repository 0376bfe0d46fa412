"""Environment variables that switch off the server's automatic features."""

import os


def is_on(variable: str) -> bool:
    return os.environ.get(variable, "").strip().lower() not in ("off", "no", "false", "0")
