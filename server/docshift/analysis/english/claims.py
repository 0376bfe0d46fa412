"""A claim: the clause for when a test passes, and the clause for when it fails."""

import re

Claim = tuple[str, str]
UNSAID: Claim = ("", "")


def be(subject: str, state: str) -> Claim:
    if not subject or not state:
        return UNSAID
    denied = f"neither {state.replace(' or ', ' nor ')}" if " or " in state else f"not {state}"
    return f"{subject} is {state}", f"{subject} is {f'not {state}' if ', ' in state else denied}"


def does(subject: str, verb: str, what: str) -> Claim:
    if not subject or not what:
        return UNSAID
    third = re.sub(r"^\w+", lambda word: word[0] + ("es" if word[0][-1] == "h" else "s"), verb)
    return f"{subject} {third} {what}", f"{subject} does not {verb} {what}"


def opposite(claim: Claim) -> Claim:
    return claim[1], claim[0]
