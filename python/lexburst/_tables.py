"""Data frames and other collections, as tables that the native module reads."""

import sys
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from lexburst._errors import UsageError, require
from lexburst._native import Frame


def is_table(value: object) -> bool:
    """Whether `value` has columns, or is one column of a library for tables."""
    is_arrow = any(hasattr(type(value), f"__arrow_c_{kind}__") for kind in ("stream", "array"))
    return is_arrow or isinstance(value, Mapping) or _is_pandas(value)


def is_stream(value: object) -> bool:
    """Whether reading `value` uses it up."""
    return isinstance(value, Iterator) or hasattr(type(value), "read_next_batch")


def frame(value: Any, column: str, *, held: bool = True) -> Frame:
    """A table. Plain values become one `column`. Unless it is `held`, it can be read only once."""
    if _is_pandas(value):
        return _of_pandas(value, column)
    if hasattr(type(value), "__arrow_c_stream__"):
        return Frame.of_stream(value.__arrow_c_stream__(), column, held)
    if hasattr(type(value), "__arrow_c_array__"):
        return frame(require("pyarrow", "pyarrow").chunked_array([value]), column)
    if isinstance(value, Mapping):
        return _of_columns(value, held)
    rows = list(value)
    if rows and isinstance(rows[0], Mapping):
        records = [dict(_flattened(row)) for row in rows]
        names = dict.fromkeys(name for record in records for name in record)
        return _of_columns({name: [record.get(name) for record in records] for name in names}, held)
    return _of_columns({column: rows}, held)


def _is_pandas(value: object) -> bool:
    pandas = sys.modules.get("pandas")
    return pandas is not None and isinstance(value, pandas.DataFrame | pandas.Series)


def _of_pandas(value: Any, column: str) -> Frame:
    table = value.to_frame(column) if value.ndim == 1 else value
    named = [name for name in table.index.names if name is not None and name not in table.columns]
    labels = table.index.to_flat_index()
    table = (table.reset_index(named) if named else table).reset_index(drop=True).rename(columns=str)
    if column == "text" and "id" not in map(str.lower, table.columns) and not labels.equals(table.index):
        # So that results join with the frame, even after it has been filtered.
        table = table.assign(id=labels.astype(str))
    for name in table.select_dtypes("datetimetz"):
        table = table.assign(**{name: table[name].dt.tz_localize(None)})
    for name in [name for name, kind in table.dtypes.items() if str(kind).startswith(("period", "interval"))]:
        table = table.assign(**{name: table[name].astype(str).where(table[name].notna())})
    try:
        stream = table.__arrow_c_stream__()
    except (ImportError, AttributeError, TypeError, ValueError, NotImplementedError, OverflowError):
        # Without pyarrow, or with a column of mixed types.
        plain = table.astype(object).where(table.notna(), None)
        return Frame.of_columns([(name, cells.tolist()) for name, cells in plain.items()], _spelled, True)
    return Frame.of_stream(stream, column, True)


def _of_columns(columns: Mapping[Any, Any], held: bool) -> Frame:
    for name, cells in columns.items():
        if isinstance(cells, str | bytes) or not isinstance(cells, Iterable):
            raise UsageError(f"the column `{name}` is one value; give a list, with a value for each row")
    return Frame.of_columns([(str(name), cells) for name, cells in columns.items()], _spelled, held)


def _flattened(record: Mapping[Any, Any], path: str = "") -> Iterator[tuple[str, Any]]:
    for name, value in record.items():
        if isinstance(value, Mapping):
            yield from _flattened(value, f"{path}{name}.")
        else:
            yield f"{path}{name}", value


def _spelled(value: Any, column: str = "") -> str | None:
    """A value as a CSV file would have it."""
    if hasattr(value, "tolist") and not str(getattr(value, "dtype", "")).startswith("datetime"):
        value = value.tolist()
    if value is None or str(value) in ("nan", "NaT", "<NA>"):
        return None
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    if isinstance(value, bytes):
        return value.decode()
    if isinstance(value, list | tuple | set | frozenset):
        import json

        items = (item if isinstance(item, str) else _spelled(item) for item in value)
        present = [item for item in items if item is not None]
        # The items of a text are its lines, as they are in Arrow and JSON.
        return "\n".join(present) if column.lower() == "text" else json.dumps(present, ensure_ascii=False)
    return str(value.isoformat() if hasattr(value, "isoformat") else value)
