"""The fixed examples that open every prompt, and so stay in the prefix cache.

Each summary tells something that the name does not. Without them the model only repeats the name.
"""

from textwrap import dedent

from docshift.comments.doc import Doc, Entry
from docshift.workspace.index.example import Example

INSTRUCTION = (
    "Each summary says what the code does, including a condition, effect or result that its name"
    " does not tell.\n\n"
)


def _example(path: str, name: str, kind: str, code: str, doc: Doc) -> Example:
    owner, _, name = name.rpartition(".")
    return Example(path, 1, owner, name, kind, dedent(code).strip(), doc, {}, "primer")


# The nearest to the code that is to be documented comes first, as it does among examples.
PRIMER = (
    _example(
        "ledger/accounts.py",
        "Account.withdraw",
        "method",
        """
        def withdraw(self, amount, memo=None):
            if amount > self.balance:
                raise Overdrawn(self.number)
            self.balance -= amount
            self.history.append(memo)
            return self.balance
        """,
        Doc(
            "Subtract an amount from the balance.",
            [Entry("amount", text="The amount to subtract."), Entry("memo", text="A note to add.")],
            [Entry(text="The new balance.")],
            raises=[Entry(type="Overdrawn", text="If the amount is more than the balance.")],
            remark="Adds the memo to the history.",
        ),
    ),
    _example(
        "billing/Billing.java",
        "Billing.getOverdue",
        "method",
        """
        public List<Invoice> getOverdue(Tenant tenant) {
          return invoices.of(tenant).filter(i -> i.due().isBefore(today())).sorted(BY_DATE);
        }
        """,
        Doc(
            "Get a tenant's invoices that were due before today.",
            [Entry("tenant", text="The tenant whose invoices to get.")],
            [Entry(text="The overdue invoices.")],
            remark="Sorts the invoices by date.",
        ),
    ),
    _example(
        "albums/tracks.jsx",
        "TrackList",
        "function",
        """
        const TrackList = ({ albumId }) => {
          const tracks = useTracks(albumId);
          if (tracks.isLoading) return <Loader />;
          return <ol>{tracks.data.map((t) => <li>{t.title}</li>)}</ol>;
        };
        """,
        Doc("Render an album's track titles as a numbered list, or a loader while they load."),
    ),
    _example(
        "post/Parcel.java",
        "Parcel",
        "class",
        """
        class Parcel {
          double weight;
          Address destination;
        }
        """,
        Doc("A parcel with an address.", remark="Holds the weight and the destination."),
    ),
    _example(
        "wiki/access.go",
        "canEdit",
        "function",
        """
        func canEdit(u *User, p *Page) bool {
          return u.ID == p.OwnerID || u.Admin
        }
        """,
        Doc("Check whether the user owns the page or is an admin."),
    ),
)
