"""The generator for a model that continues text: each sentence is a slot after a shared prefix."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial

from docshift.comments.doc import Doc
from docshift.errors import SourceError
from docshift.models.interface import CancelCheck, Model
from docshift.threads import Workers
from docshift.writer.bodies.prompt import is_fit_to_show
from docshift.writer.docs.compose import compose
from docshift.writer.generator import BodyRequest, DocRequest, Generated

_BODY_EXAMPLES = 2
# Each round is one call: the likeliest body, then samples side by side, then without examples.
_BODY_ROUNDS = ((True, (None,)), (True, (1, 2, 3)), (False, (None, 4)))


@dataclass
class SlotGenerator:
    model: Model
    # With workers, docs are begun when they are asked for, and the model batches their calls.
    workers: Workers | None = None

    def docs(
        self, requests: Sequence[DocRequest], check: CancelCheck
    ) -> Iterator[Generated[Doc] | SourceError]:
        if (workers := self.workers) is None:
            return (self._doc(request, check) for request in requests)

        def check_both() -> None:
            workers.check()
            check()

        futures = [workers.submit(partial(self._doc, each, check_both)) for each in requests]
        return (future.result() for future in futures)

    def bodies(
        self, requests: Sequence[BodyRequest], check: CancelCheck
    ) -> Iterator[Generated[str] | SourceError]:
        return (self._body(request, check) for request in requests)

    def _doc(self, request: DocRequest, check: CancelCheck) -> Generated[Doc] | SourceError:
        check()
        try:
            return compose(self.model, request, check)
        except SourceError as error:
            return error

    def _body(self, request: BodyRequest, check: CancelCheck) -> Generated[str] | SourceError:
        """Give the first body that passes the checks."""
        related = [e for e in request.candidates if e.origin != "bank" and is_fit_to_show(e)]
        prompt, reasons = request.prompt, []
        for with_examples, seeds in _BODY_ROUNDS:
            examples = related[:_BODY_EXAMPLES] if with_examples else []
            slots = [prompt.slot(seed) for seed in seeds]
            for body in map(prompt.body, self.model.fill(prompt.prefix(examples), slots, check)):
                try:
                    request.verify(body)
                except SourceError as error:
                    reasons.append(str(error))
                else:
                    return Generated(body, examples)
        return SourceError(
            f"none of the model's {len(reasons)} tries passed the checks (the first {reasons[0]})."
            " Add detail to the doc, or try a larger model"
        )
