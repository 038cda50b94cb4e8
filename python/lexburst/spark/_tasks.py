"""What executors run. A task's rows depend only on its input, so Spark may run it any number of times."""

from __future__ import annotations

import copy
import json
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain
from typing import Any

import pyarrow as pa
from pyspark import TaskContext

from lexburst import _native, _tables
from lexburst._arguments import Given
from lexburst._errors import CorpusError, UsageError

#: A task's notes or its error, as JSON. An error travels as data, since trying again would not mend it.
MESSAGE = "_message"
#: The rows that are shuffled. `fields` are those of the documents, in Arrow's stream format.
PIECES = f"share int, part int, piece binary, fields binary, {MESSAGE} string"
_PIECES = pa.schema(
    {"share": "int32", "part": "int32", "piece": "binary", "fields": "binary", MESSAGE: "string"}
)
_TYPES = {"str": pa.string(), "int": pa.int64(), "float": pa.float64()}
#: Of the notes on reading, which come from every partition.
MOST_NOTES = 5

Batches = Iterable[pa.RecordBatch]
Row = dict[str, Any]


@dataclass
class Tasks:
    name: str
    given: Given
    recipe: bytes
    shares: int
    #: The columns that go with each piece, if the analysis needs fields.
    fields: list[str] | None
    #: Of the result: each name, with that of its type.
    columns: list[tuple[str, str]]
    #: Keeps Spark from answering with the cached rows of an earlier call.
    call: str

    def map(self, batches: Batches) -> Iterator[pa.RecordBatch]:
        """One partition, to a piece for each share."""
        batches = iter(batches)
        if (first := next(batches, None)) is None:
            return
        context, kept = TaskContext.get(), pa.BufferOutputStream()
        place = {"part": context.partitionId() if context else 0}
        with pa.ipc.new_stream(kept, first.select(self.fields or []).schema) as writer:

            def keeping_fields() -> Iterator[pa.RecordBatch]:
                for batch in chain([first], batches):
                    writer.write_batch(batch.select(self.fields or []))
                    yield batch

            given = copy.deepcopy(self.given)
            given.with_corpus([pa.RecordBatchReader.from_batches(first.schema, keeping_fields())])
            try:
                pieces, notes = _native.map(self.name, given, self.recipe, self.shares)
            except (CorpusError, UsageError) as error:
                yield _piece(place | {"share": 0, MESSAGE: _failure(error)})
                return
        fields = None if self.fields is None else kept.getvalue().to_pybytes()
        for share, piece in enumerate(pieces):
            told = [f"in one partition, {note}" for note in notes if share == 0]
            yield _piece(place | {"share": share, "piece": piece, "fields": fields, MESSAGE: _noting(told)})

    def reduce_to_rows(self, batches: Batches) -> Iterator[pa.RecordBatch]:
        for pieces in _by_share(batches):
            result, message = self._step(_native.reduce, pieces, _joined_fields(pieces), MOST_NOTES)
            yield from self._rows(result, message)

    def reduce_to_pieces(self, batches: Batches) -> Iterator[pa.RecordBatch]:
        for pieces in _by_share(batches):
            share, fields = pieces[0]["share"], _joined_fields(pieces)
            result, message = self._step(_native.reduce, pieces, fields, MOST_NOTES)
            # Every share has the same fields, and the last step needs them once.
            sent = _serialised(fields) if fields is not None and share == 0 else None
            yield _piece({"share": 0, "part": share, "piece": result, "fields": sent, MESSAGE: message})

    def finish(self, batches: Batches) -> Iterator[pa.RecordBatch]:
        for pieces in _by_share(batches):
            result, message = self._step(_native.finish, pieces, _joined_fields(pieces), None)
            yield from self._rows(result, message)

    def _step(
        self, step: Any, pieces: list[Row], fields: pa.Table | None, most_notes: int | None
    ) -> tuple[Any, str]:
        messages = [json.loads(row[MESSAGE]) for row in pieces]
        if failures := [message for message in messages if "error" in message]:
            return None, json.dumps(failures[0])
        earlier = list(dict.fromkeys(note for message in messages for note in message["notes"]))
        documents = None if fields is None else _tables.frame(_without_text(fields), "text")
        try:
            result, notes = step(self.name, self.given, [row["piece"] for row in pieces], documents)
        except (CorpusError, UsageError) as error:
            return None, _failure(error)
        return result, _noting([*earlier[:most_notes], *notes])

    def _rows(self, outcome: _native.Outcome | None, message: str) -> Iterator[pa.RecordBatch]:
        schema = pa.schema([*((name, _TYPES[kind]) for name, kind in self.columns), (MESSAGE, pa.string())])
        counted = json.loads(message) | {"rows": 0 if outcome is None else outcome.rows}
        yield pa.RecordBatch.from_pylist([{MESSAGE: json.dumps(counted)}], schema)
        if outcome is not None:
            table = pa.table(outcome)
            table = table.append_column(MESSAGE, pa.nulls(len(table), pa.string()))
            yield from (batch.cast(schema) for batch in table.to_batches(1 << 16))


def _by_share(batches: Batches) -> Iterator[list[Row]]:
    """The rows of each share, in the order of the parts."""
    shares = defaultdict(list)
    for row in (row for batch in batches for row in batch.to_pylist()):
        shares[row["share"]].append(row)
    while shares:
        yield sorted(shares.popitem()[1], key=lambda row: row["part"])


def _joined_fields(pieces: list[Row]) -> pa.Table | None:
    tables = [pa.ipc.open_stream(row["fields"]).read_all() for row in pieces if row["fields"] is not None]
    return pa.Table.from_batches([one for table in tables for one in table.to_batches()]) if tables else None


def _without_text(fields: pa.Table) -> pa.Table:
    own = {name: fields[name] for name in fields.column_names if name.lower() != "text"}
    return pa.table(own | {"text": pa.nulls(len(fields), pa.string())})


def _serialised(table: pa.Table) -> bytes:
    sink = pa.BufferOutputStream()
    with pa.ipc.new_stream(sink, table.schema) as writer:
        writer.write_table(table)
    return bytes(sink.getvalue().to_pybytes())


def _piece(row: Row) -> pa.RecordBatch:
    return pa.RecordBatch.from_pylist([row], _PIECES)


def _noting(notes: list[str]) -> str:
    return json.dumps({"notes": notes})


def _failure(error: Exception) -> str:
    return json.dumps({"error": [type(error).__name__, str(error)]})
