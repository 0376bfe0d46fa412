import pytest

from docshift.workspace.discovery.domain import detect_domain, find_root, parse_remote
from support import git, make_repo, make_tree, open_workspace, run_docshift


@pytest.mark.parametrize(
    ("url", "host"),
    [
        ("git@github.com:acme/freight.git", "github.com"),
        ("github.com:/acme/freight", "github.com"),
        ("https://GitHub.com/acme/freight/", "github.com"),
        ("https://user:p%40ss@github.com/acme/freight.git?token=1", "github.com"),
        ("https://user:p@s/s@github.com/acme/freight.git", "github.com"),
        ("ssh://git@ssh.github.com:443/acme/freight.git", "github.com"),
        ("git+ssh://git@example.com:2222/acme/platform/team/freight.git", "example.com"),
        ("git://[::1]:9418/acme/freight", "[::1]"),
        ("https://example.com/scm/acme/freight.git", "example.com"),
        ("https://git.sr.ht/~acme/freight", "git.sr.ht"),
        ("https://acme@dev.azure.com/acme/project/_git/freight", "dev.azure.com"),
        ("git@ssh.dev.azure.com:v3/acme/project/freight", "dev.azure.com"),
        ("https://acme.visualstudio.com/project/_git/freight", "dev.azure.com"),
    ],
)
def test_spellings_of_a_remote(url, host):
    assert parse_remote(url) == (host, "acme", "freight")


@pytest.mark.parametrize(
    "url", ["/srv/a.git", "../a", "file:///srv/acme/a", "C:\\src\\a", "C:/src/a"]
)
def test_a_local_remote_names_no_org(url):
    assert parse_remote(url) is None


def names(path):
    domain = detect_domain(find_root(path))
    return domain.org, domain.repo, domain.folder(path)


def test_a_fork_belongs_to_its_upstream(tmp_path):
    root = make_repo(tmp_path, {"src/a.py": ""}, "git@example.com:me/fork.git")
    git(root, "remote", "add", "upstream", "https://example.com/acme/freight")
    assert names(root / "src/a.py") == ("acme", "freight", "src")


def test_a_worktree_belongs_to_its_checkout(tmp_path):
    root = make_repo(tmp_path / "freight", {"a.py": ""})
    git(root, "worktree", "add", "../hotfix")
    assert names(root.parent / "hotfix/a.py") == ("local", "freight", ".")
    git(root, "remote", "add", "origin", "git@example.com:acme/cargo.git")
    assert names(root.parent / "hotfix/a.py") == ("acme", "cargo", ".")


def test_a_submodule_is_its_own_repository(tmp_path):
    library = make_repo(tmp_path / "library", {"b.py": ""})
    root = make_repo(tmp_path / "freight", {"a.py": ""}, "git@example.com:acme/freight.git")
    git(root, "submodule", "add", library, "libs/maps")
    git(root / "libs/maps", "remote", "set-url", "origin", "git@example.com:other/maps.git")
    assert names(root / "libs/maps/b.py") == ("other", "maps", ".")
    assert open_workspace(root).paths == ["a.py"]


def test_without_git_the_project_folder_gives_the_name(tmp_path):
    files = ["app/package.json", "app/src/a.js", "pkg/__init__.py", "pkg/sub/__init__.py"]
    root = make_tree(tmp_path, dict.fromkeys(files, ""))
    assert names(root / "app/src/a.js") == ("local", "app", "src")
    assert names(root / "pkg/sub") == ("local", "pkg", "sub")


def test_a_loose_file_at_home_does_not_index_all_of_home(tmp_path, monkeypatch):
    root = make_tree(tmp_path, {"a.py": "", "work/b.py": ""})
    monkeypatch.setenv("HOME", str(root))
    assert open_workspace(find_root(root / "a.py")).paths == ["a.py"]


def test_a_credential_is_neither_shown_nor_stored(tmp_path, own_cache):
    root = make_repo(tmp_path, {"a.py": ""}, "https://me:hunter2@example.com/acme/freight.git")
    result = run_docshift("status", root)
    assert "acme" in result.stdout
    stored = b"".join(path.read_bytes() for path in own_cache.rglob("*") if path.is_file())
    assert b"hunter2" not in stored + (result.stdout + result.stderr).encode()
