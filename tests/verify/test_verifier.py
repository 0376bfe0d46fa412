from functools import cache

import pytest

from docshift.analysis.evidence import Definition, Evidence
from docshift.analysis.function_facts import facts_of
from docshift.comments.doc import Entry
from docshift.verify.subject import Subject
from docshift.verify.support import unsupported_words
from docshift.verify.verifier import RULES, refusals, refute
from support import find, parse

SOURCES = {
    ".py": '''
        LIMIT = 512
        def elsewhere_in_file(): pass
        def cheapest_carrier(quotes: dict[str, float]) -> str:
            return min(quotes, key=quotes.__getitem__)
        def wait(host: str, tries: int, delay=300, loud=False):
            sleep(delay, LIMIT, "tcp")
        def is_empty(items):
            return len(items) == 0
        def is_huge(size):
            return size > LIMIT
        def is_free(seat):
            if seat is None:
                return False
            return True
        def take(size):
            if size > LIMIT:
                raise ValueError("too much was asked for")
            return [size]
        def lookup(table, key):
            if key not in table:
                return None
            return table[key]
        def forward(key):
            return resolve(key)
        def from_json(text):
            return Config(text)
        def require(user):
            if not user:
                raise KeyError("user not found")
        class Reader:
            def read_short(self, at):
                """Read 2 bytes, as `only_in_a_doc` does."""
            def read_long(self, at):
                return self._unpack("<L", at)
            def reset(self):
                self.at = 0
                return self
        ''',
    ".jsx": """
        class Pool {
          remove(id) { this.workers.delete(id); }
          last() { if (this.done) { return null; } return 1; }
        }
        function Frame({ children }) { return <div>{children}</div>; }
        """,
    ".java": """
        class Users {
          Optional<String> findById(String id) {
            if (id == null) { return Optional.empty(); }
            return Optional.of(id);
          }
          User owner() { return owner; }
          boolean canEditPost(User user) { return user.admin; }
          void unBlock(User user) { blocked.remove(user); }
          int code(String name) { return name.hashCode(); }
        }
        """,
    ".go": """
        package users
        func ProfileUnfollow(c *Context) {
            user, err := FindUser(c.Param("username"))
            if err != nil {
                c.JSON(http.StatusNotFound, err)
                return
            }
            c.Me().Unfollow(user)
        }
        func unhex(c byte) byte { return c - '0' }
        func SaveNoHeader() error { return write() }
        func AtMost(n int) Check { return func(a []string) error { return limit(a, n) } }
        func Title(name string) string { return name }
        """,
}

# The function, the part of its doc, the rule, a sentence that it refuses and one that passes.
TABLE = """
wait | summary | code | wait(host, tries) | Waits for the host (over TCP).
wait | summary | chat | This function does the following: | Sleeps.
wait | summary | placeholder | TODO: add description | Waits for the host.
wait | params host | bare-type | string | The host to wait for.
wait | summary | fragment | Waits for the | Waits for a host to connect to.
wait | summary | repetition | Waits for the host for the host. | Waits for the host.
wait | summary | self-reference | Like `wait`, but loud. | Like `sleep`, but loud.
wait | summary | unknown-name | Calls elsewhere_in_file. | Passes `LIMIT` on.
read_long | summary | unknown-name | Like only_in_a_doc. | Like read_short, but longer.
wait | summary | unknown-quotation | Waits over "udp". | Waits over "tcp".
wait | summary | unknown-number | Waits 30 times. | Waits 300 times, at most 512.
read_long | summary | unknown-number | Reads 2 bytes. | Reads a long.
read_long | summary | unknown-count | Reads two bytes. | Reads one long.
lookup | summary | unknown-count | Takes five things. | Looks up one of two things.
wait | params delay | unknown-unit | The delay in pixels. | The delay in seconds.
ProfileUnfollow | summary | unknown-status | Sends a forbidden status. | Sends a not found status.
ProfileUnfollow | summary | unknown-number | Responds with 403. | Responds with 404.
wait | summary | no-result | Waits and returns the host. | Waits, and returns nothing.
ProfileUnfollow | summary | no-result | Returns the user. | Unfollows a user, or returns a 404.
cheapest_carrier | returns | result-kind | The carrier's cost. | The carrier with the lowest cost.
cheapest_carrier | returns | result-kind | The lowest quote. | The name of the carrier.
code | summary | result-kind | Returns a list of names. | Returns the name's hash code.
code | returns | not-boolean | {@code true} if it has a name | the hash code
Frame | returns | markup-as-data | An object with the children. | The children in a `div`.
reset | returns | copy-or-self | A copy of the reader. | Self, for chaining.
Title | summary | no-error | Title returns the name or an error. | Title returns the name.
is_free | returns | swapped-literal | True if `seat` is None. | True if `seat` is not None.
take | returns | never-null | The sizes, or None. | The sizes.
forward | summary | never-null | Return the value, or None. | Return the value for a key.
findById | returns | never-null | the id, or null | the id, or an empty Optional if it is null
is_empty | returns | never-null | None if there are none. | True if it is empty or None.
lookup | returns | wrong-null | The value, or null. | The value, or None if the key is missing.
last | returns | wrong-null | 1, or undefined if done. | 1, or null if done.
lookup | returns | can-be-null | The value, never None. | The value.
lookup | returns | never-empty | An empty list if it is missing. | None if the table is empty.
wait | params tries | param-kind | A list of tries. | The number of tries.
wait | params host | param-kind | Whether to wait. | The name of the host.
wait | params loud | wrong-default | Defaults to True. | Defaults to `False`.
wait | params host | not-optional | An optional host. | The host.
ProfileUnfollow | summary | no-such-param | Takes a username. | Takes a context.
wait | summary | not-given | Waits for the given socket. | Waits for the given host.
is_empty | summary | many-as-one | Looks at an item. | Looks at the items.
wait | summary | never-raises | Waits, or raises an error. | Waits without raising an error.
take | summary | never-raises | Raises KeyError if too big. | Raises ValueError if too big.
take | raises ValueError | unrelated-condition | If the file is locked. | If the size is too large.
take | raises ValueError | comparison | If size is less than LIMIT. | If LIMIT is less than size.
is_huge | summary | comparison | Check if size is below it. | Check if size exceeds it.
cheapest_carrier | summary | opposite | Find the highest bidder. | Find the lowest bidder.
last | summary | opposite | Gives the first one. | Gives the last one.
remove | summary | opposite-verb | Adds a worker. | Deletes a worker.
remove | params id | opposite-verb | The id of the worker to get. | The id of the worker to delete.
ProfileUnfollow | summary | opposite-verb | Follows a user. | Stops following a user.
remove | params id | other-action | The id of the worker to render. | The id of the worker.
unhex | summary | conversion | Returns the hex digit of c. | Turns a hex digit into a value.
from_json | summary | conversion | Convert a config to JSON. | Convert JSON to a config.
code | summary | conversion | Converts a number to a string. | Converts a string to a number.
forward | summary | no-branch | Resolve a key if it is new. | Resolve a key.
is_empty | summary | negation | Check whether it is not empty. | Check whether or not it is empty.
SaveNoHeader | summary | without | Saves it with a header. | Saves it without a header.
SaveNoHeader | summary | only-error | Saves and returns the file. | Saves, and returns any error.
code | summary | not-a-test | Checks whether it has a name. | Hashes a name.
from_json | summary | conversion | Convert to JSON. | Build a config from "JSON".
is_empty | summary | unknown-name | Tests `is_full`. | Tests for `Empty`.
owner | returns | one-as-many | a list of users | the user who owns it
canEditPost | returns | negation | true if one cannot edit the post | false if one cannot edit it
unBlock | summary | opposite-verb | Blocks a user. | Removes a user from the blocked ones.
take | raises ValueError | unrelated-condition | If it is locked. | Wenn die Menge zu groß ist.
forward | returns | unknown-name | A `Path`. | A `str`.
require | raises KeyError | reversed-condition | If the user is found. | If the user is not found.
"""
ROWS = [row.split(" | ") for row in TABLE.strip().splitlines()]


@cache
def parsed_files():
    return [parse(source, suffix) for suffix, source in SOURCES.items()]


def subject_of(name, evidence=None):
    parsed = next(p for p in parsed_files() if any(s.name == name for s in p.symbols))
    symbol = find(parsed, name)
    facts = facts_of(parsed, symbol)
    return Subject(symbol, parsed.language, "file", parsed.text, facts, evidence or Evidence())


@pytest.mark.parametrize(("name", "part", "rule", "false", "true"), ROWS)
def test_a_rule_refuses_the_false_sentence_and_not_the_true_one(name, part, rule, false, true):
    section, _, about = part.partition(" ")
    entry = Entry(type=about) if section == "raises" else Entry(about)
    subject = subject_of(name)
    assert rule in [each.rule for each in refusals(false, section, entry, subject)]
    assert refute(true, section, entry, subject) is None


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("AtMost", "AtMost returns an error for more than n."),
        ("Title", "public name (in full) of the user"),
        ("Title", "Title returns a comma-separated list of names."),
        ("forward", "Resolve a key, if possible."),
        ("remove", "Gets a copy that lacks the worker."),
    ],
)
def test_a_loosely_worded_summary_passes(name, text):
    assert refute(text, "summary", None, subject_of(name)) is None


def test_every_rule_has_a_row():
    assert {row[2] for row in ROWS} == set(RULES)


def test_the_earliest_refusal_leaves_a_true_start():
    text, subject = "Return the sizes, or None after 30 tries.", subject_of("take")
    refusal = refute(text, "summary", None, subject)
    assert text[: refusal.start].rstrip(", ") == "Return the sizes"


@pytest.mark.parametrize(
    ("callee", "text"),
    [
        ("lookup", "Return the value, or None if it is not in `table`."),
        ("take", "Resolve a key, and raise ValueError if it is too big."),
    ],
)
def test_a_callee_supports_what_it_does(callee, text):
    plain = subject_of("forward")
    callees = ((plain.facts.calls[0], Definition("file", "resolve", subject_of(callee).facts)),)
    assert refute(text, "summary", None, plain)
    assert not refute(text, "summary", None, subject_of("forward", Evidence(callees=callees)))


def test_a_cut_sentence_gets_an_offset_inside_it():
    for name, part, _, text, _ in ROWS:
        subject = subject_of(name)
        for cut in (text[: len(text) // 2], text[len(text) // 2 :], ""):
            for each in refusals(cut, part.split()[0], Entry("size"), subject):
                assert 0 <= each.start <= len(cut)
                assert each.reason.endswith(".")


@pytest.mark.parametrize(
    ("text", "unsupported"),
    [
        ("Drops the worker with the given identifier from the pool.", []),
        ("Deletes a worker and Emails its owner.", [("Emails", 21), ("owner", 32)]),
    ],
)
def test_unsupported_words(text, unsupported):
    assert unsupported_words(text, subject_of("remove")) == unsupported
