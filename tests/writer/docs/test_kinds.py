"""Modules, classes and dataclasses, and repositories that are not in English."""

import re

import pytest

from docshift.models.choice import LIGHT_MODEL
from docshift.verify.natural_language import is_english, is_foreign
from docshift.writer.docs.primer import INSTRUCTION
from docshift.writer.docs.prompt import EXAMPLES
from support import FakeModel, document, draft, make_tree, records, run_docshift


def peers(suffix, text, count=5):
    return {f"peer{n}{suffix}": text.replace("N", str(n)) for n in range(count)}


@pytest.mark.parametrize(
    ("suffix", "peer", "source", "expected"),
    [
        (
            ".py",
            '"""Tools of kind N."""\nx = N\n',
            "#!/usr/bin/env python\n# Licence\n\n# About x\nx = 1\n",
            '#!/usr/bin/env python\n# Licence\n\n"""Frobnicate it."""\n\n# About x\nx = 1\n',
        ),
        (
            ".py",
            '"""\nTools of kind N.\n"""\nx = N\n',
            "def f():\n    pass\n",
            '"""\nFrobnicate it.\n"""\n\n\ndef f():\n    pass\n',
        ),
        (
            ".js",
            "/**\n * @fileoverview Tools of kind N.\n */\nlet aN;\n",
            "function f() {}\n",
            "/**\n * @fileoverview Frobnicate it.\n */\n\nfunction f() {}\n",
        ),
    ],
)
def test_a_module_is_documented_as_the_others_are(tmp_path, suffix, peer, source, expected):
    root, model = make_tree(tmp_path, {**peers(suffix, peer), f"new{suffix}": source}), FakeModel()
    assert document(root, f"new{suffix}", "module", model) == expected
    assert model.prompts[0].count("What this file is for: Tools") == EXAMPLES


@pytest.mark.parametrize("usual", [True, False])
def test_modules_are_wanted_only_where_the_repository_documents_them(tmp_path, usual):
    peer = '"""Tools of kind N."""\n' * usual + 'def f():\n    """Do thing N."""\n'
    root = make_tree(tmp_path, {**peers(".py", peer), "new.py": "x = 1\n", "__init__.py": ""})
    found = records(run_docshift("check", root, "--missing", "--json").stdout)
    assert [each["symbol"] for each in found] == ["module"] * usual


SOURCE = """
class Pump:
    limit: int = 3
    def __init__(self, rate: float):
        self.rate = rate
        self._hidden = 0

@dataclass
class Tank:
    litres: int
    kinds: ClassVar[int] = 2
"""
PLAIN = 'class AN:\n    """A thing, number N.\n\n    {}\n    """\n    size: int\n'


@pytest.mark.parametrize(
    ("of_classes", "of_records", "pump", "tank"),
    [
        (
            "Attributes:\n        size (int): How big.",
            "Args:\n        size: How big.",
            "Attributes: limit (int): Some value. rate (float): Some value.",
            "Args: litres: Some value.",
        ),
        (
            "More.",
            "Attributes\n    ----------\n    size\n        How big.",
            "",
            "Attributes ---------- litres Some value.",
        ),
        (":ivar size: How big.", "More.", ":ivar limit: Some value. :ivar rate: Some value.", ""),
    ],
)
def test_classes_and_dataclasses_each_follow_their_own_kind(
    tmp_path, of_classes, of_records, pump, tank
):
    peer = PLAIN.format(of_classes) + "@dataclass\n" + PLAIN.format(of_records)
    root = make_tree(tmp_path, {**peers(".py", peer), "new.py": SOURCE})
    for name, sections in (("Pump", pump), ("Tank", tank)):
        words = draft(root, "new.py", name).text.strip('"').split()
        assert " ".join(words) == f"Frobnicate it. {sections}".strip()


@pytest.mark.parametrize(
    ("texts", "foreign"),
    [
        (["Ouvre le fichier de la commande.", "Ferme la porte."], True),
        (["打开订单的文件。", "返回 `the` 的值。"], True),
        (["Compute the Erdős number of a node.", "Roll a die.", "Frobnicate."], False),
        ([], False),
    ],
)
def test_a_repositorys_language_is_told_from_its_summaries(texts, foreign):
    assert is_foreign(texts) == foreign


FRENCH = {
    "open_order": "Ouvre une commande pour le client.",
    "close_order": "Ferme la commande et envoie un reçu.",
    "count_items": "Compte les articles de la commande.",
    "total_price": "Calcule le prix total des articles.",
    "find_client": "Cherche un client dans la base de données.",
}
NEW = "def delete_client(db, name):\n    db.clients.remove(name)\n"


def french(tmp_path):
    text = "".join(
        f'def {n}(order):\n    """{doc}"""\n    order.{n}()\n' for n, doc in FRENCH.items()
    )
    return make_tree(tmp_path, {"shop.py": text, "new.py": NEW})


def test_an_english_answer_is_not_used_in_a_french_repository(tmp_path):
    model = FakeModel("Delete the client from the base.", "Supprime un client.")
    assert draft(french(tmp_path), "new.py", "delete_client", model).doc.summary.startswith("Supp")
    assert all(INSTRUCTION not in prompt and "What `" in prompt for prompt in model.prompts)


def test_the_real_model_writes_french_in_a_french_repository(tmp_path):
    done = run_docshift("write", french(tmp_path) / "new.py", "--json", "--model", LIGHT_MODEL)
    (written,) = records(done.stdout)
    assert re.search(r"\b(le|la|un|une|de)\b", written["summary"])
    assert not is_english(written["summary"])
