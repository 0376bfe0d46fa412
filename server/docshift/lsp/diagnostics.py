"""Keep each open file's stale docs marked."""

import asyncio
import logging

from lsprotocol import types

from docshift.errors import EXPECTED, describe
from docshift.lint.findings import Finding, findings
from docshift.lsp.buffers import Buffer
from docshift.lsp.job import in_thread
from docshift.lsp.session import Session
from docshift.lsp.switches import is_on
from docshift.syntax.symbols import Symbol
from docshift.workspace.discovery.generated import is_generated
from docshift.workspace.discovery.scan import is_left_out
from docshift.workspace.document import Document

SOURCE = "Docshift"
_PAUSE_SECONDS = 0.4  # A signature that is being typed is not yet stale.


def schedule(ls: Session, uri: str) -> None:
    if earlier := ls.checking.pop(uri, None):
        earlier.cancel()
    if uri not in ls.buffers:
        ls.text_document_publish_diagnostics(types.PublishDiagnosticsParams(uri, []))
    elif is_on("DOCSHIFT_CHECK"):
        ls.checking[uri] = asyncio.create_task(_check(ls, uri, ls.buffers[uri]))


def current_findings(document: Document, symbol: Symbol | None = None) -> list[Finding]:
    path, workspace = document.relative_path, document.workspace
    if is_left_out(workspace.root, path, workspace.settings.exclude):
        return []
    if is_generated(document.parsed.data):
        return []
    return findings(document, symbols=[symbol] if symbol else None)


def diagnostic(buffer: Buffer, finding: Finding) -> types.Diagnostic:
    """Underline the parameter in the signature or the doc, or else the symbol's name."""
    symbol, result = finding.symbol, finding.result
    start, end = buffer.parsed.word_span(symbol, result.subject, result.code == "param-extra")
    severity = types.DiagnosticSeverity.Warning
    if result.code == "doc-missing":
        severity = types.DiagnosticSeverity.Information
    message = f"{result.message[0].upper()}{result.message[1:]}."
    where = buffer.range(start, end)
    return types.Diagnostic(where, message, severity, code=result.code, source=SOURCE)


async def _check(ls: Session, uri: str, buffer: Buffer) -> None:
    await asyncio.sleep(_PAUSE_SECONDS)
    try:
        document = await ls.document(uri, buffer)
        found = await in_thread(lambda: current_findings(document))
    except EXPECTED as error:
        logging.getLogger(__name__).warning("%s is not checked: %s", uri, describe(error))
        found = []
    marks = [diagnostic(buffer, finding) for finding in found]
    ls.text_document_publish_diagnostics(types.PublishDiagnosticsParams(uri, marks, buffer.version))
