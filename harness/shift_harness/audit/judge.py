"""A chat model, behind an OpenAI-compatible endpoint, as the labeller."""

import re
from collections.abc import Sequence

from docshift.models.endpoint import Endpoint
from docshift.models.interface import never_cancelled
from shift_harness.audit.docs import AuditedDoc
from shift_harness.audit.label_files import Label
from shift_harness.audit.labelling import RUBRIC, question, read_answers
from shift_harness.audit.sentences import Sentence
from shift_harness.runs.answers import short_name

_THINKING = re.compile(r"(?s)\A.*</think>")  # Some servers leave a model's reasoning in its reply.


class Judge(Endpoint):
    def label(self, doc: AuditedDoc, sentences: Sequence[Sentence]) -> list[Label]:
        """Label a doc's sentences in one request. Those that the reply leaves out get no label."""
        model, asked = self.model_name(), question(doc, sentences, doc.symbol.path)
        (reply,) = self._wait_for([lambda: self._reply(model, asked)], never_cancelled)
        lines = (("", line) for line in _THINKING.sub("", reply).splitlines())
        return read_answers(lines, sentences, f"model-labelled by {short_name(model)}")[0]

    def _reply(self, model: str, asked: str) -> str:
        with self._client.chat.completions.create(
            model=model,
            messages=[{"role": "system", "content": RUBRIC}, {"role": "user", "content": asked}],
            temperature=0,
            stream=True,
        ) as stream:
            return "".join(each.delta.content or "" for chunk in stream for each in chunk.choices)
