"""Rank a pool of samples for each query, by what the task shows of it: never by its answer."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import PurePosixPath

import numpy as np

from docshift.engine import Engine
from docshift.retrieval.search import Query
from shift_harness.corpus.record import Record
from shift_harness.corpus.snippet import in_file
from shift_harness.corpus.trees import rebuilt
from shift_harness.domains.masking import open_tree
from shift_harness.domains.prompts import Task
from shift_harness.runs.answers import CachedModel


def nearest(
    task: Task, model: CachedModel, queries: Sequence[Record], pool: Sequence[Record], count: int
) -> list[list[Record]]:
    """Give each query's closest samples, the closest first."""
    if not pool:
        return [[] for _ in queries]
    if task.protocol.retriever == "product":
        return [each[:count] for each in _as_the_product_ranks(task, model, queries, pool)]
    own = task.protocol.retriever == "model"
    asked, offered = (model.vectors(list(map(task.source, each)), own) for each in (queries, pool))
    ranks = np.argsort(-(asked @ offered.T), kind="stable")[:, :count]
    return [[pool[number] for number in row] for row in ranks]


def _as_the_product_ranks(
    task: Task, model: CachedModel, queries: Sequence[Record], pool: Sequence[Record]
) -> list[list[Record]]:
    engine = Engine(model.choice, model)
    numbered = (replace(record, path=str(number)) for number, record in enumerate(pool))
    workspace, ranked = open_tree("pool", rebuilt(numbered)), []
    for record in queries:
        found = in_file(record.code, record.language)
        assert found, "only samples that parse are tested"
        (parsed, symbol), source = found, task.source(record)
        if symbol.name not in source:  # Then the name is part of the answer.
            symbol.name = ""
        query = Query("query", symbol, source, parsed.language.family)
        own = (e for e in engine.retriever.retrieve(workspace, query, 1) if e.origin == "repo")
        ranked.append([pool[int(PurePosixPath(example.path).stem)] for example in own])
    return ranked
