"""Lays out the Spark job. All that comes back to the driver is each task's notes."""

from __future__ import annotations

import json
import uuid
from collections.abc import Mapping
from typing import Any

from pyspark.sql import Column, DataFrame, functions, types

from lexburst import _native
from lexburst._arguments import Given
from lexburst._errors import CorpusError, InputError, UsageError, make, tell
from lexburst._options import READING, command
from lexburst.spark._tasks import MESSAGE, PIECES, Tasks

#: The options for reading that mean something for a DataFrame. The library refuses three more, with advice.
FOR_TABLES = {
    "text_field",
    "id_field",
    "tokenizer",
    "keep_boilerplate",
    "list_field",
    "dedupe",
    "meta",
    "id_pattern",
}
TYPES = {"str": "string", "int": "bigint", "float": "double"}
#: So many rows are sorted sooner by one task than by the two further jobs that dealing them out takes.
FEW_ROWS = 1_000_000


def run(name: str, documents: DataFrame, shares: int | None, options: dict[str, Any]) -> DataFrame:
    session = documents.sparkSession
    options = {key: value for key, value in _checked(name, options).items() if value is not None}
    options["text_field"] = _text_columns(documents, options.get("text_field"))
    options.setdefault("threads", int(session.conf.get("spark.task.cpus", "1") or 1))
    given = Given(name, command(name).options, options)
    (empty, order, wanted, recipe), notes = _native.outline(name, given)
    fields = None if wanted is None else _field_columns(documents, name, wanted, options)
    if shares is None:
        shares = _usual_shares(documents)
    elif not isinstance(shares, int) or shares < 1:
        raise UsageError("`shares` is a whole number, at least 1")

    # The recipe has the contents of the lists, so no executor needs their files.
    given.held = {}
    tasks = Tasks(name, given, recipe, shares, fields, empty.columns, uuid.uuid4().hex)
    names = dict.fromkeys([*options["text_field"], *(fields or [])])
    if options.get("id_field"):
        names[_column(documents, options["id_field"])] = None
    pieces = documents.select(*(_readable(documents, one) for one in names)).mapInArrow(tasks.map, PIECES)
    if hasattr(type(pieces), "repartitionById"):
        pieces = pieces.repartitionById(shares, "share")
    else:
        pieces = pieces.repartition(shares, "share")
    schema = ", ".join([*(f"`{one}` {TYPES[kind]}" for one, kind in empty.columns), f"{MESSAGE} string"])
    if order:
        rows = pieces.mapInArrow(tasks.reduce_to_rows, schema)
    else:
        rows = (
            pieces.mapInArrow(tasks.reduce_to_pieces, PIECES).repartition(1).mapInArrow(tasks.finish, schema)
        )

    told, count = _work(rows.persist())
    tell(dict.fromkeys([*notes, *told]))
    rows = rows.where(rows[MESSAGE].isNull())
    if order:
        rows = rows.coalesce(1) if count <= FEW_ROWS else rows
        rows = rows.orderBy(*(rows[one].desc() for one in order), "term")
        if options.get("top") is not None:
            rows = rows.limit(min(int(options["top"]), 2**31 - 1))
    return rows.select(*(one for one, _ in empty.columns if not one.startswith("_")))


def _work(rows: DataFrame) -> tuple[list[str], int]:
    """Make the rows, and give the tasks' notes and the number of rows, or else raise the first error."""
    messages = [json.loads(row[0]) for row in rows.select(MESSAGE).dropna().collect()]
    failure = next((message["error"] for message in messages if "error" in message), None)
    if failure or not messages:
        rows.unpersist()
        raise make(failure[0], failure[1], []) if failure else CorpusError("the corpus has no documents")
    notes = [note for message in messages for note in message["notes"]]
    return notes, sum(message["rows"] for message in messages)


def _checked(name: str, options: dict[str, Any]) -> dict[str, Any]:
    known = command(name).options
    for key in (key for key, value in options.items() if value is not None and key in known):
        if key in ("output", "format", "plot"):
            raise UsageError(f"`{key}` is not for Spark; write the DataFrame that is returned")
        if known[key]["heading"] == READING and key not in FOR_TABLES:
            raise UsageError(f"`{key}` is for files, and has no effect on a DataFrame")
    return {key: _local(value) for key, value in options.items()}


def _local(value: Any) -> Any:
    """An option's value, with any DataFrame in it, such as a stop list, brought to the driver."""
    if isinstance(value, DataFrame):
        return value.toArrow()
    return [_local(item) for item in value] if isinstance(value, list | tuple) else value


def _column(documents: DataFrame, field: str) -> str:
    """The column that holds a field, which may be nested in it."""
    for wanted in (field, field.split(".")[0]):
        for column in documents.columns:
            if _native.field_name(column) == _native.field_name(wanted):
                return column
    raise CorpusError(f"the DataFrame has no column `{field}`; it has {', '.join(documents.columns)}")


def _text_columns(documents: DataFrame, chosen: str | list[str] | None) -> list[str]:
    if not chosen:
        strings = [one.name for one in documents.schema if isinstance(one.dataType, types.StringType)]
        found = [one for one in strings if one.lower() == "text"] or [
            one for one in strings if one.lower() != "id"
        ]
        if len(found) != 1:
            columns = ", ".join(documents.columns)
            raise InputError(
                f"the DataFrame has no obvious text column; choose one with `text_field` from: {columns}"
            )
        return found
    columns_chosen = [chosen] if isinstance(chosen, str) else list(chosen)
    if nested := [one for one in columns_chosen if "." in one and one not in documents.columns]:
        raise UsageError(f"`{nested[0]}` is not a column; select it as one first")
    return [_column(documents, one) for one in columns_chosen]


def _field_columns(
    documents: DataFrame, name: str, wanted: list[str], options: Mapping[str, Any]
) -> list[str]:
    """The columns that every share must have of every document."""
    found = [_column(documents, field) for field in wanted]
    dates = types.DateType | types.TimestampType | types.TimestampNTZType
    for one in documents.schema:
        may_date = isinstance(one.dataType, dates) or one.name.lower() in ("date", "year")
        is_id = _native.field_name(one.name) == _native.field_name(options.get("id_field", "id"))
        if is_id or (may_date and name == "events" and "date" not in options):
            found.append(one.name)
    return list(dict.fromkeys(found))


def _readable(documents: DataFrame, name: str) -> Column:
    column = functions.col("`" + name.replace("`", "``") + "`")
    # So that a moment keeps the day that it has in the session's time zone.
    is_moment = isinstance(documents.schema[name].dataType, types.TimestampType)
    return (column.cast("string") if is_moment else column).alias(name)


def _usual_shares(documents: DataFrame) -> int:
    session = documents.sparkSession
    try:
        return max(session.sparkContext.defaultParallelism, 2)
    except (AttributeError, NotImplementedError):
        # Spark Connect does not say how many cores there are.
        return int(session.conf.get("spark.sql.shuffle.partitions") or 200)
