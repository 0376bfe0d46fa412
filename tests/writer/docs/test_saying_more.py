import pytest

from docshift.engine import Engine
from docshift.errors import SourceError
from docshift.models.choice import ModelChoice
from docshift.syntax.source import read_source
from docshift.workspace.document import Document
from support import FakeModel, draft, make_tree, open_workspace

DEPENDS = "Depends on the environment variable"
CHAINS = "returns the same instance, for chaining."
SIZE = "def f(size: int) -> int | None:\n    if size < 0:\n        return None\n    return size\n"


def drafted(tmp_path, name, code, symbol="f", **answers):
    return draft(make_tree(tmp_path, {name: code}), name, symbol, FakeModel(**answers))


@pytest.mark.parametrize(
    ("name", "code", "remark"),
    [
        ("a.js", "const f = (id) => api.del(`/a/${id}`);", "Sends a DELETE request to `/a/{id}`."),
        ("a.js", "const f = (id) => { if (id) api.post('/a'); log(); };", ""),
        ("a.js", "const f = (id) => cache.get('/a');", ""),
        ("a.jsx", "const f = ({ a, ...p }) => <ul {...p} />;", "Passes any other props to `<ul>`."),
        ("a.jsx", "const f = ({ a, ...p }) => <ul {...a} />;", ""),
        ("a.py", "def f(db):\n    db.commit()\n", "Commits the transaction."),
        ("a.py", "@login_required\ndef f():\n    go()\n", "Requires a logged-in user."),
        ("a.py", "def f(r):\n    return render(r, 'a/b.html')\n", "Renders `a/b.html`."),
        ("a.js", "function f(q, res) { res.render(pick(q)); }", ""),
        ("a.js", "function f(q, res) { go(); res.redirect('/'); }", "Ends with a redirect."),
        ("a.py", "def f(c):\n    c.execute('DELETE FROM tag')\n", "Deletes from the table `tag`."),
        ("a.py", "def f(c):\n    c.execute('SELECT x FROM a JOIN b')\n", ""),
        ("a.py", "def f(c):\n    c.log('UPDATE failed')\n", ""),
        ("a.js", "const f = () => go(process.env.HOST);", f"{DEPENDS} `HOST`."),
        ("a.go", "package a\nfunc (b *B) f() *B { b.f = 1; return b }", f"It {CHAINS}"),
        ("a.go", 'package a\nfunc f(r *Mux) { r.GET("/", List) }', "It routes `GET /`."),
    ],
)
def test_a_second_sentence_states_what_the_code_shows(tmp_path, name, code, remark):
    assert drafted(tmp_path, name, code).doc.remark == remark


@pytest.mark.parametrize(
    ("code", "rest", "remark"),
    [
        ("store(hash(password))", "the password.", "Hashes the password."),
        ("store(hash(password))", "the password with bcrypt.", ""),
        ("store(hash(password))", "the password before it is stored.", ""),
        ("store(HashMap(password))", "the password.", ""),
        ("store(hash(password) if salt else 0)", "the password.", ""),
    ],
)
def test_the_model_may_only_finish_a_sentence_that_a_call_opens(tmp_path, code, rest, remark):
    class Finishing(FakeModel):
        def _answer(self, cue):
            return rest if cue.startswith("Detail:") else super()._answer(cue)

    result = draft(
        make_tree(tmp_path, {"a.py": f"def f():\n    {code}\n"}), "a.py", "f", Finishing()
    )
    assert result.doc.remark == remark


@pytest.mark.parametrize(
    ("name", "code", "text"),
    [
        (
            "a.py",
            "def f():\n    db.commit()\n",
            '"""Frobnicate it.\n\n    Commits the transaction.\n',
        ),
        ("a.js", "function f() { db.commit(); }", "Frobnicate it. Commits the transaction."),
    ],
)
def test_a_docstrings_summary_line_stands_alone(tmp_path, name, code, text):
    assert text in drafted(tmp_path, name, code).text


def test_a_result_ends_with_the_case_that_the_code_has(tmp_path):
    doc = drafted(tmp_path, "a.py", SIZE, entry="The size, or None if it is not set.").doc
    assert doc.returns[0].text == "The size, or None if `size` is negative."


def test_the_special_case_is_not_given_as_the_usual_one(tmp_path):
    doc = drafted(tmp_path, "a.py", SIZE, entry="None if the size is less than 0.").doc
    assert doc.returns[0].text == "The resulting number, or None if `size` is negative."


def test_a_django_response_class_gives_its_status(tmp_path):
    code = (
        "def f(size):\n    if size < 0:\n        return HttpResponseBadRequest()\n    return go()\n"
    )
    assert drafted(tmp_path, "a.py", code).doc.remark == "Responds with 400 if `size` is negative."


def test_a_rewrite_never_offers_less_than_the_person_wrote(tmp_path):
    root = make_tree(tmp_path, {"a.py": 'def f():\n    """Stop the pump, even if hot."""\n'})
    document = Document(open_workspace(root), root / "a.py", read_source(root / "a.py").parsed)
    writer = Engine(ModelChoice("", "cpu"), FakeModel("Stop it.")).docs(document)
    with pytest.raises(SourceError, match="says more than the model's"):
        writer.rewrite(document.parsed.symbols[0])
