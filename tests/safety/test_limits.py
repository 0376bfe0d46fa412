"""Input past a limit is refused by name, under a cap on memory and on processor time."""

import resource
import subprocess

import pytest

from mock_endpoint import endpoint
from support import DOCSHIFT, FakeModel, document, make_tree

TOO_MUCH = {
    "large.py": ("x = 1\n" * 2_000_000, "limit of 10 MB"),
    "wide.js": ("\n" * 9000 + "f();" * 2_100_000, "line 9001 is longer than the limit"),
    "packed.js": ("function f(){};" * 30_000, "line 1 passes the limit of 2,000 functions"),
    "deep.js": ("function f() {\n" * 100_000 + "}\n" * 100_000, "nested past the limit"),
    "brackets.py": ("x = " + "(\n" * 300_000 + "1" + "\n)" * 300_000, "nested past the limit"),
    "open.java": ("class A {\n" * 100_000, "leaves too much open"),
    "params.py": ("def f(\n" + "".join(f"a{n},\n" for n in range(2000)) + "): 1", "1,000 entries"),
    "docshift.toml": ("a = " + "[" * 100_000, "recursion"),
}


def capped():
    resource.setrlimit(resource.RLIMIT_DATA, (2**30, 2**30))
    resource.setrlimit(resource.RLIMIT_CPU, (30, 30))


@pytest.mark.parametrize("name", TOO_MUCH)
def test_past_a_limit_the_cause_is_named(tmp_path, name):
    text, cause = TOO_MUCH[name]
    root = make_tree(tmp_path, {name: text.encode()})
    with endpoint() as (options, _):
        command = [DOCSHIFT, "write", f"{root / name}:1", *options]
        done = subprocess.run(command, preexec_fn=capped, capture_output=True, text=True)
    assert done.returncode in (1, 2) and cause in done.stderr and "Traceback" not in done.stderr
    assert (root / name).read_text() == text


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_a_long_run_of_comments_parses_as_a_short_one_does(tmp_path, ending):
    def source(lines):
        run = "    # it's a note\n" * lines
        return f'def f(a):\n{run}    b = """\n{run}    #"""\n{run}    return b\n'.replace(
            "\n", ending
        )

    make_tree(tmp_path, {"long/a.py": source(30_000).encode(), "short/a.py": source(1).encode()})
    long, short = (document(tmp_path / each, "a.py", "f") for each in ("long", "short"))
    assert list(dict.fromkeys(long.split(ending))) == list(dict.fromkeys(short.split(ending)))


def test_code_far_beyond_the_usual_still_gets_a_doc(tmp_path):
    params = ", ".join(f"p{n}" for n in range(300))
    source = f"def f({params}):\n    return (p0\n" + "        + p1\n" * 2000 + "    )\n"
    deep = {"package.json": "[" * 100_000, ".prettierrc": '{"a":' * 900 + "1" + "}" * 900}
    model = FakeModel()
    text = document(make_tree(tmp_path, {"a.py": source, **deep}), "a.py", "f", model)
    assert text.count("Some value.") == 301
    assert max(map(len, model.prompts)) < 5000
