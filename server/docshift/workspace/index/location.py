"""The note beside an index: which folder it is of, and which drive that folder is on."""

import json
import os
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class IndexNote:
    root: Path
    mount: Path  # the mount point of the root's drive

    def state(self) -> str:
        """Say whether the root is `present`, `deleted`, or `unreachable` and so may come back."""
        try:
            self.root.stat()
        except (FileNotFoundError, NotADirectoryError):
            # Windows takes any drive letter for a mount point, even one with no drive.
            mounted = os.path.ismount(self.mount) and self.mount.exists()
            return "deleted" if mounted else "unreachable"
        except OSError:
            return "unreachable"
        return "present"


def read_note(index_file: Path) -> IndexNote | None:
    with suppress(FileNotFoundError, ValueError, TypeError, KeyError):
        fields = json.loads(index_file.with_suffix(".root").read_bytes())
        return IndexNote(Path(fields["root"]), Path(fields["mount"]))
    return None


def record_use(index_file: Path, root: Path) -> None:
    """Write the note if need be. Its modification time says when the index was last opened."""
    file, note = index_file.with_suffix(".root"), read_note(index_file)
    if note and note.root == root:
        file.touch()
    else:
        mount = next(filter(os.path.ismount, (root, *root.parents)), root)
        file.write_text(json.dumps({"root": str(root), "mount": str(mount)}))
