"""`bank`: build the example bank, and say who may see each repository in it."""

import re
import shutil
from collections.abc import Mapping
from fnmatch import fnmatchcase

from docshift.cli.output import Output
from docshift.errors import SettingsError
from docshift.models.choice import choose_model
from docshift.models.process.client import Encoder
from docshift.retrieval.bank import corpus as corpus_bank
from docshift.retrieval.bank.audiences import NOBODY, PUBLIC, UNKNOWN
from shift_harness.cli.corpora import load
from shift_harness.corpus.files import write_files
from shift_harness.corpus.record import Record
from shift_harness.corpus.trees import tree_of


def remove_bank() -> None:
    for audience in _served(corpus_bank.bank_audiences()):
        corpus_bank.CorpusBank(audience).index.refresh([], lambda *_: None)
    shutil.rmtree(corpus_bank.bank_root().parent)


def list_bank(output: Output, as_json: bool) -> None:
    audiences = corpus_bank.bank_audiences()
    for repo, audience in sorted(audiences.items()):
        if as_json:
            output.record({"repo": repo, "audience": audience})
        else:
            output.line(f"{repo:<40} {audience}")
    if not audiences:
        output.note("There is no bank.")


def make_bank(
    output: Output, sources: list[str] | None, share: list[str], audience: str, as_json: bool
) -> None:
    """Replace the bank. With `share` and no sources, only change the existing one's audiences."""
    if bool(share) != bool(audience):
        raise SettingsError("--share and --with go together")
    if audience and not re.fullmatch(rf"{PUBLIC}|{NOBODY}|[^/\s]+/[^/]+", audience):
        raise SettingsError(f"--with takes {PUBLIC}, {NOBODY} or HOST/ORG, as in github.com/acme")
    before = corpus_bank.bank_audiences()
    if share and not sources:
        corpus_bank.change_audiences(_shared(before, share, audience))
    else:
        corpus = load(output, sources).with_code()
        audiences = {repo: _audience(repo, records) for repo, records in corpus.repos.items()}
        with corpus_bank.replacing_bank(audiences | _shared(audiences, share, audience)) as root:
            for repo in corpus.repos:
                write_files(root / repo, tree_of(corpus, repo))
    after = corpus_bank.bank_audiences()
    _explain(output, after)
    # An audience that has left the bank is indexed too, which empties its index.
    banks = [corpus_bank.CorpusBank(each) for each in sorted(_served(before) | _served(after))]
    for bank in banks:
        bank.refresh(output.counter("Indexing"))
    graphs = [_embed(output, bank) for bank in banks]
    fields = {
        "examples": sum(bank.index.count() for bank in banks),
        "search": "hnswlib" if any(graphs) else "exact",
    }
    (output.record if as_json else output.table)(fields)


def _served(audiences: Mapping[str, str]) -> set[str]:
    return set(audiences.values()) - {NOBODY, UNKNOWN}


def _audience(repo: str, records: list[Record]) -> str:
    """A repository is public only if every record of it is."""
    private = sorted({record.audience for record in records} - {PUBLIC})
    if len(private) > 1:
        raise SettingsError(f"{repo} is given for both {private[0]} and {private[1]}; drop one")
    return private[0] if private else PUBLIC


def _shared(audiences: Mapping[str, str], patterns: list[str], audience: str) -> dict[str, str]:
    changes: dict[str, str] = {}
    for pattern in patterns:
        if not (repos := [r for r in audiences if fnmatchcase(r.lower(), pattern.lower())]):
            raise SettingsError(f"--share {pattern} matches no ORG/REPO of the bank")
        changes |= dict.fromkeys(repos, audience)
    return changes


def _explain(output: Output, audiences: Mapping[str, str]) -> None:
    for repo, audience in audiences.items():
        if audience == NOBODY:
            output.warn(
                f"{repo} belongs to no org, so no prompt will show it."
                f" `shift-harness bank --share {repo} --with HOST/ORG` (or `--with public`) uses it"
            )
        elif audience not in (PUBLIC, UNKNOWN):
            output.note(f"{repo} serves only repositories of {audience}.")
    if notice := corpus_bank.unknown_origin_notice(audiences):
        output.warn(notice)


def _embed(output: Output, bank: corpus_bank.CorpusBank) -> bool:
    """Embed a part of the bank, and say whether it is searched through a graph."""
    if bank.vectors.missing():
        encoder = Encoder(choose_model())
        encoder.download(output.downloading)
        bank.vectors.build(
            lambda texts: encoder.embed(texts, lambda: None), output.counter("Embedding")
        )
    if len(bank.vectors) <= corpus_bank.LARGE:
        return False
    if not (saved := bank.vectors.save_graph()):
        output.note("A bank this large is searched faster with the `ann` extra installed.")
    return saved
