"""What the server does unasked, each of which the user can switch off."""

import os


def is_on(variable: str) -> bool:
    return os.environ.get(variable, "").strip().lower() not in ("off", "no", "false", "0")
