"""The Markdown files link only to what exists, and name only options that exist."""

import re
from pathlib import Path

import pytest
from typer.main import get_command

from docshift.cli.app import app as docshift
from shift_harness.cli.app import app as harness

ROOT = Path(__file__).parents[1]
MANUAL = [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]
PAGES = [*MANUAL, ROOT / "CHANGELOG.md", ROOT / "vscode-extension/README.md"]
PROGRAMS = {"docshift": get_command(docshift), "shift-harness": get_command(harness)}

FENCE = re.compile(r"(?ms)^```(\w*)\n(.*?)^```$")
SPAN = re.compile(r"``(.+?)``|`([^`]+)`")
OPTION = re.compile(r"(?<![\w-])--[a-z][\w-]*")


def relative(page):
    return page.relative_to(ROOT).as_posix()


def anchors(text):
    """Give the anchor that GitHub makes of each heading."""
    headings = re.findall(r"(?m)^#+ (.+)", FENCE.sub("", text))
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def broken_links(page):
    prose = SPAN.sub("", FENCE.sub("", page.read_text("utf-8")))
    for link in re.findall(r"\]\((?!\w+:)([^)\s]+)\)", prose):
        name, _, anchor = link.partition("#")
        target = page.parent / name if name else page
        if not target.exists() or (anchor and anchor not in anchors(target.read_text("utf-8"))):
            yield link


def snippets(text):
    """Give the words of each code span, and of each command in a shell block."""
    for match in SPAN.finditer(FENCE.sub("", text)):
        yield (match[1] or match[2]).split()
    for language, block in FENCE.findall(text):
        if language in ("sh", "console"):
            for line in block.replace("\\\n", " ").splitlines():
                for command in line.removeprefix("$ ").partition("#")[0].split("&&"):
                    yield command.split()


def subcommands(command):
    return getattr(command, "commands", {})


def options(command):
    """Give the options of a command and of all its subcommands."""
    own = {name for param in command.params for name in (*param.opts, *param.secondary_opts)}
    return own.union(["--help"], *map(options, subcommands(command).values()))


def commands_meant(words):
    """Give the commands that a snippet may be about: none if it runs another program."""
    first, rest = words[0].rpartition("/")[2], words[1:]
    if first.startswith("--"):
        return list(PROGRAMS.values())
    if command := PROGRAMS.get(first):
        while rest and rest[0] in subcommands(command):
            command = subcommands(command)[rest.pop(0)]
        return [command]
    return [subcommands(each)[first] for each in PROGRAMS.values() if first in subcommands(each)]


def unknown_options(text):
    for words in filter(None, snippets(text)):
        if commands := commands_meant(words):
            known = set().union(*map(options, commands))
            yield from (name for name in OPTION.findall(" ".join(words)) if name not in known)


@pytest.mark.parametrize("page", PAGES, ids=relative)
def test_every_relative_link_and_anchor_resolves(page):
    assert list(broken_links(page)) == []


@pytest.mark.parametrize("page", MANUAL, ids=relative)
def test_every_named_option_exists(page):
    assert list(unknown_options(page.read_text("utf-8"))) == []


def test_the_readme_links_to_every_page():
    readme = MANUAL[0].read_text("utf-8")
    assert [page for page in MANUAL[1:] if f"({relative(page)})" not in readme] == []


def test_a_missing_file_or_anchor_is_noticed(tmp_path):
    page = tmp_path / "a.md"
    page.write_text("# `The` top\n[a](#the-top) [b](a.md#end) [`c`](b.md) [d](https://example.com)")
    assert list(broken_links(page)) == ["a.md#end", "b.md"]


def test_an_unknown_option_or_one_of_another_command_is_noticed():
    text = "`--fix`, `--nope`, `write --fix`, `git log --oneline`\n"
    text += "```sh\ncd a && .venv/bin/docshift status --json \\\n  --diff  # not --this\n```"
    assert list(unknown_options(text)) == ["--nope", "--fix", "--diff"]
