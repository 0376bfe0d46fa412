"""Words that say the reverse of what the code does."""

import re

from docshift.verify.claim import Claim, Fault
from docshift.verify.clauses import NEGATION
from docshift.verify.kinds import head_of, kind_of_noun, kinds_of_type, phrase_words, result_kinds
from docshift.verify.support import is_supported
from docshift.verify.vocabulary import root, roots, synonyms

Pairs = list[tuple[set[str], set[str]]]


def _pairs(table: str) -> Pairs:
    halves = (row.split("/") for row in table.split(";"))
    pairs = [(roots(one), roots(other)) for one, other in halves]
    return pairs + [(other, one) for one, other in pairs]


# These are compared with the name and, where it has neither, with the code.
_POLES = _pairs("""
min minimum smallest lowest shortest cheapest / max maximum largest highest longest biggest;
ascending asc / descending desc; uppercase upper / lowercase lower; encode / decode;
encrypt / decrypt; serialize / deserialize; compress / decompress; increment / decrement;
horizontal / vertical; earliest oldest / latest newest; floor / ceil ceiling
""")
# Code has too many other uses for these, so they are compared only with the name.
_NAME_POLES = _pairs("""
first / last; before / after; left / right; top / bottom; top bottom / middle; first last / next;
next / previous prev; width / height;
prefix / suffix; start begin / end; leading / trailing; inner / outer; row / column col;
enable / disable; public / private; foreground / background; append / prepend; odd / even;
login / logout; upload / download; include / exclude; allow / deny; parent / child
""")
# These are compared with the name, and only as the sentence's own verb.
_VERBS = _pairs("""
add insert append create register set / remove delete; get retrieve fetch / remove delete;
get retrieve fetch / set update; open / close; start resume / stop pause; read load / write save;
show / hide; push / pop; send / receive; import / export; attach / detach; acquire / release;
increase / decrease
""")
_ACTION = (
    r"\b(?:to be|being) (\w+ed)\.?$"
    r"|\bto (?!start \w)([a-z]{3,})(?: (?:from|to|in|for|on|with|into))?\.?$"
)
_ACTIONS = roots("""
get retrieve fetch find add insert append create register remove delete set update open close
start stop read load write save show hide push pop send receive encode decode parse render print
sort merge copy move replace download upload cancel enable disable format
""")
_UNDO = ("un", "de", "dis")
_SOURCE = r"(?:^| )(?:from |parse |decode |un)(\w+)$"


def opposite(claim: Claim) -> Fault:
    subject, said = claim.subject, {each for _, each, _ in claim.words}
    if claim.section not in ("summary", "returns") or not subject.is_function:
        return None
    name, code = {*subject.name_roots}, roots(subject.facts.code)
    for word, stem, start in claim.words:
        if (
            claim.prose[start - 1 : start] == "-"
        ):  # "JSON-encoded" describes a thing, not an action.
            continue
        for table, wider in ((_POLES, code), (_NAME_POLES, set())):
            for ours, others in table:
                if stem not in ours or others & said or ours & name:
                    continue
                known = code if others & name else subject.support_roots
                if others & (name | wider) and not ours & known:
                    return f'The code says the opposite of "{word}".', start
    return None


def _verb(claim: Claim) -> tuple[str, int] | None:
    """Give a summary's first word, or an entry's action, as in "the id of the job to stop"."""
    if claim.section == "summary" and claim.subject.is_function and claim.words:
        return claim.words[0][0], claim.words[0][2]
    if (
        claim.section == "params"
        and not claim.find(r"\b(?:true|false)\b")
        and (found := claim.find(_ACTION))
    ):
        return found[1] or found[2], found.start()
    return None


def opposite_verb(claim: Claim) -> Fault:
    name = claim.subject.name_roots
    if not (found := _verb(claim)) or (verb := root(found[0])) in name:
        return None
    said = {each for _, each, _ in claim.words}
    if claim.find(NEGATION) or "copy" in said or {"or", "and"} & {*name}:
        return None
    opposites = {prefix + verb for prefix in _UNDO}
    opposites |= {verb.removeprefix(prefix) for prefix in _UNDO if len(verb) > len(prefix) + 3}
    for ours, others in _VERBS:
        if verb in ours and not ours & {*name}:
            opposites |= others & {*name[:1]}
    if opposites & {*name} - said:
        return f'`{claim.subject.symbol.name}` does the opposite of "{found[0]}".', found[1]
    return None


def other_action(claim: Claim) -> Fault:
    """Refuse "the id of the job to start" where the function starts nothing."""
    found = _verb(claim) if claim.section == "params" else None
    if found and (verb := root(found[0])) in _ACTIONS:
        subject = claim.subject
        is_assignment = verb in synonyms("set") and (
            subject.facts.changes or subject.symbol.kind == "constructor"
        )
        is_lookup = verb in synonyms("get") and subject.symbol.returns
        if not (is_assignment or is_lookup or is_supported(verb, subject.known_roots)):
            return f'Nothing in the code says "{found[0]}".', found[1]
    return None


def conversion(claim: Claim) -> Fault:
    """Refuse "converts A to B" and "returns the B of A" where the code goes from B to A."""
    found = claim.find(r"\b(?:convert|turn|transform|translate)s? (?:from )?(.*?)\b(?:in)?to (.+)")
    if found:
        source, target, start = found[1], " ".join(phrase_words(found[2])), found.start()
    elif claim.result_start is not None and (
        found := claim.find(
            r"(\w+ (?:representation|digit|encoding|form)) (?:of|for) (.+)", claim.result_start
        )
    ):
        source, target, start = found[2], found[1], found.start()
    else:
        return None
    if claim.section != "params" and (
        _against_name(claim, source, target) or _against_types(claim, source, target)
    ):
        return "The code converts in the other direction.", start
    return None


def _against_name(claim: Claim, source: str, target: str) -> bool:
    name = " ".join(claim.subject.name_roots)
    if found := re.search(r"(?:^|(\w+) )(?:to|as) (\w+)$", name):
        ours = (found[1] or "", found[2])
    elif found := re.search(_SOURCE, name):
        ours = (found[1], "")
    else:
        return False
    in_source, in_target = (
        [bool(synonyms(word) & roots(side)) for word in ours] for side in (source, target)
    )
    return (in_target[0] or in_source[1]) and not (in_source[0] or in_target[1])


def _against_types(claim: Claim, source: str, target: str) -> bool:
    params = claim.subject.symbol.params
    takes = kinds_of_type(params[0].type) if len(params) == 1 else set()
    gives = result_kinds(claim.subject)
    said_in, said_out = (kind_of_noun(head_of(side)) for side in (source, target))
    return said_in in gives - takes and said_out in takes - gives
