import os
import stat

import pytest

from docshift.errors import SourceError
from docshift.syntax.parse import MAX_BYTES
from docshift.syntax.source import read_source


def test_replace_keeps_the_link_and_the_permissions(tmp_path):
    real, link = tmp_path / "real.py", tmp_path / "link.py"
    real.write_text("a = 1\n")
    real.chmod(0o751)
    link.symlink_to(real)
    read_source(link).replace("a = 2\n")
    assert link.is_symlink()
    assert (real.read_text(), stat.S_IMODE(real.stat().st_mode)) == ("a = 2\n", 0o751)
    assert sorted(os.listdir(tmp_path)) == ["link.py", "real.py"]


def test_a_file_that_changed_meanwhile_is_left_alone(tmp_path):
    path = tmp_path / "a.py"
    path.write_text("a = 1\n")
    source = read_source(path)
    path.write_text("mine = 1\n")
    with pytest.raises(SourceError, match="changed on disk"):
        source.replace("a = 2\n")
    assert (path.read_text(), os.listdir(tmp_path)) == ("mine = 1\n", ["a.py"])


def test_a_failed_save_loses_nothing(tmp_path, monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    path = tmp_path / "a.py"
    path.write_text("a = 1\n")
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(SourceError, match="no space left"):
        read_source(path).replace("a = 2\n")
    assert (path.read_text(), os.listdir(tmp_path)) == ("a = 1\n", ["a.py"])


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.js", "let a".encode("utf-16")[:-1], "byte 10 is not valid utf-16-le"),
        ("a.py", b"# coding: klingon\n", "unknown encoding"),
        ("a.py", b"# coding: rot13\n", "not a text encoding"),
        ("a.ts", "let a".encode("utf-16-le"), "UTF-16 without a BOM"),
        ("a.ts", "let a".encode("utf-32"), "UTF-32"),
        ("a.txt", b"", "not a supported language"),
        pytest.param("a.py", b"#" * (MAX_BYTES + 1), "limit of 10 MB", id="huge"),
    ],
)
def test_bad_files_name_their_cause(tmp_path, name, content, cause):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(SourceError, match=cause):
        read_source(tmp_path / name)
