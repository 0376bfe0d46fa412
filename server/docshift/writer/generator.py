"""What the writers ask of a generator: many requests in, whole drafts out.

How a generator prompts, batches, caches and retries is its own affair.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Generic, Protocol, TypeVar

from docshift.comments.doc import Doc
from docshift.comments.formats.convention import Convention
from docshift.errors import SourceError
from docshift.models.interface import CancelCheck
from docshift.verify.subject import Subject
from docshift.workspace.index.example import Example
from docshift.writer.bodies.prompt import BodyPrompt

T = TypeVar("T")


@dataclass(frozen=True)
class DocRequest:
    subject: Subject
    convention: Convention
    candidates: Sequence[Example]  # the best first
    outline: Doc  # the entries that need a text, and the summary if it is to be kept
    unlike: Sequence[str] = ()  # summaries that the new one must differ from
    # Is given the doc's final summary before its entries are written, perhaps in another thread.
    on_summary: Callable[[str], None] | None = None


@dataclass(frozen=True)
class BodyRequest:
    prompt: BodyPrompt
    candidates: Sequence[Example]
    verify: Callable[[str], None]  # raises `SourceError` for a body that will not do


@dataclass(frozen=True)
class Generated(Generic[T]):
    content: T
    examples: list[Example]  # those that the model was shown


class Generator(Protocol):
    """Each method yields a result for each request, in order and as soon as it is ready.

    A request that is declined yields the reason, and the others go on. A failure of the model
    itself is raised.
    """

    def docs(
        self, requests: Sequence[DocRequest], check: CancelCheck
    ) -> Iterator[Generated[Doc] | SourceError]: ...

    def bodies(
        self, requests: Sequence[BodyRequest], check: CancelCheck
    ) -> Iterator[Generated[str] | SourceError]: ...


def only(results: Iterable[T | SourceError]) -> T:
    """Give the result of a single request, or raise the reason why it was declined."""
    (result,) = results
    if isinstance(result, SourceError):
        raise result
    return result
