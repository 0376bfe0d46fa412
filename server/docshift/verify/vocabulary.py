"""Word forms, synonyms and the words that any doc may use."""

import re
from collections import defaultdict
from functools import lru_cache

from docshift.analysis.words import words

_IRREGULAR = dict(
    pair.split(":")
    for pair in """
    began:begin begun:begin bound:bind built:build caught:catch children:child chosen:choose
    did:do does:do done:do drawn:draw found:find given:give got:get had:have has:have held:hold
    hidden:hide indices:index kept:keep made:make ran:run seen:see sent:send shown:show
    taken:take thrown:throw used:use using:use written:write wrote:write string:string
    setting:set settings:settings news:news status:status statuses:status alias:alias
    """.split()  # noqa: SIM905
)
_INFLECTION = re.compile(r"(?:(?<=..)ie[sd]|(?<=...)(?:ing|(?<!e)ed|es)|(?<=..[^su])s)$")


@lru_cache(maxsize=20_000)
def root(word: str) -> str:
    """Give one form for `stop`, `stops`, `stopped` and `stopping`. It need not be a word."""
    word = _IRREGULAR.get(word) or _INFLECTION.sub(lambda end: "y" * (end[0][:2] == "ie"), word)
    return re.sub(r"(?<=..)([^aeiou])\1$", r"\1", re.sub(r"(?<=...)e$", "", word))


def roots(text: str) -> set[str]:
    return set(map(root, words(text)))


GENERIC = roots("""
a about above according after against all allow already also an and another any appropriate are
argument as associated at available based be because been before being belong below between both
but by call caller can cannot check class contain content convert correspond could create current
data default define describe detail determine do each either else empty exist false first for from
function get give handle have helper hold how if in include indicate information input inside
instance instead into is it its itself just later list make may method more must name need neither
new nil no none nor not nothing null number object of on once one only optional or other otherwise
out output over own parameter pass per perform present provide raise rather receive relate
represent result return same set should since single so some specific specified string such take
than that the their them then there these they this those through throw to true type undefined under
unless until up upon use value via was were what when where whether which while who whose will
with within without would yet yield
array dictionary item two
""")

# A word supports every other word of each group that it is in.
_SYNONYMS = """
abs absolute; add append push insert put register attach extend include plus; addr address;
arg argument param parameter; arr array list slice sequence collection items vector;
asc ascending; attr attribute property prop field; auth authenticate authentication authorize
authorization login credential; avg average mean; bg background; bool boolean flag; btn button;
buf buffer; calc calculate compute measure; cb callback handler listener; cfg conf config
configuration configure settings option opt; char character ch rune letter; check validate verify
test ensure assert valid; clear reset empty wipe; clone copy duplicate; close shutdown dispose
release; cls class; cmd command; cmp compare comparison equal eq; col column; color colour;
concat concatenate join combine merge; conn connection connect; convert transform map cast turn;
create make build new construct generate init initialize initialise; ctx context; cur curr current;
db database session repository sql; database save persist;
database query dao entity;
dec decimal; del rm rmdir rmtree
delete remove pop discard drop erase unlink
destroy clear strip; desc descending; desc description; dest dst destination target; dict
dictionary map mapping hash; diff difference; dir directory folder; doc document documentation;
el elem element node; emit dispatch fire trigger send publish notify; env environment;
err error exception exc fail failure; exec execute run invoke call apply; expr expression;
ext extension; fg foreground; file path filename; find search lookup look locate query match
select filter; fmt format; fn func function callable callback; get fetch retrieve load read find
obtain look; hex hexadecimal; html markup; id identifier identify key pk; idx index position pos
offset; img image; impl implementation implement; int integer; iter iterate iterator loop each;
kw kwargs keyword; lang language; len length count size; lib library; loc location;
log logger record; lower lowercase; md markdown;
max maximum largest greatest highest longest limit most;
min minimum smallest lowest least shortest cheapest; cost price quote fee;
msg message; ns namespace; num number count;
obj object; parse decode deserialize unmarshal; pkg package; prev previous; print write output
display show echo; pwd passwd password; ref reference; regex regexp re pattern regular expression;
render draw display show component; repo repository; repr representation; req request;
res resp response respond; save store persist write commit; sec second; sep separator delimiter;
serialize encode marshal dump; set assign update change modify edit replace; sort order;
spec specification; split divide separate; src source; start begin launch; stmt statement;
stop halt end cancel abort terminate; str string text; sum total; temp tmp temporary;
trim strip whitespace; ts timestamp time date datetime timedelta now;
upper uppercase; url uri link href address;
usr user account; val value; var variable; wait sleep delay await; ws websocket
"""
_RELATED: dict[str, set[str]] = defaultdict(set)
for _group in map(roots, _SYNONYMS.split(";")):
    for _word in _group:
        _RELATED[_word] |= _group


def synonyms(word: str) -> set[str]:
    """Give the roots that programmers use for the same thing as a root, itself included."""
    return _RELATED.get(word) or {word}
