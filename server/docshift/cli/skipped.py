"""Count what a command skipped, for its closing line."""

from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

from docshift.workspace.discovery.folders import BUILT, GENERATED, VENDORED

# These are judged from a name, and can be wrong, so the folders are listed.
_LISTED = (VENDORED, GENERATED, BUILT)
_MOST_LISTED = 3


def counted(number: int, noun: str) -> str:
    return f"{number} {noun}{'s' * (number != 1)}"


@dataclass
class Skipped:
    """The reason for each path. Overlapping targets count a path once."""

    files: dict[Path, str] = field(default_factory=dict)
    folders: dict[Path, tuple[str, str]] = field(default_factory=dict)  # with its name as shown

    def summary(self) -> str:
        parts = []
        if self.files:
            reasons = Counter(self.files.values()).most_common()
            details = ", ".join(f"{count} {reason}" for reason, count in reasons)
            parts.append(f"{counted(len(self.files), 'file')} ({details})")
        if self.folders:
            reasons = Counter(reason for reason, _ in self.folders.values()).most_common()
            details = "; ".join(f"{n} {reason}{self._names(reason)}" for reason, n in reasons)
            parts.append(f"{counted(len(self.folders), 'folder')} ({details})")
        return f"Skipped {' and '.join(parts)}." if parts else ""

    def _names(self, reason: str) -> str:
        if reason not in _LISTED:
            return ""
        names = sorted(name for each, name in self.folders.values() if each == reason)
        return ": " + ", ".join(names[:_MOST_LISTED]) + ", ..." * (len(names) > _MOST_LISTED)
