"""The result of a command."""

from __future__ import annotations

from copy import copy
from functools import cached_property
from typing import TYPE_CHECKING, Any, TypeVar

from lexburst import _native
from lexburst._arguments import Given
from lexburst._errors import UsageError, require, tell
from lexburst._figure import Figure
from lexburst._options import Option, command, in_keywords, keyword
from lexburst._sparse import to_scipy

if TYPE_CHECKING:
    from collections.abc import Iterator

    import pandas
    import polars
    import pyarrow
    import scipy.sparse

    from lexburst._types import Path

FILE_OPTIONS = ("output", "format", "plot")

Part = TypeVar("Part")


class NoMatrixError(UsageError, AttributeError):
    """Also an AttributeError, so that `hasattr` and debuggers pass over the properties of a matrix."""


class Job:
    """A call of an analysis, which can be run again for a figure or a product that it did not make."""

    def __init__(
        self, name: str, index: _native.Index | None, sources: list[Any], keywords: dict[str, Any]
    ) -> None:
        described = command(name)
        self.name, self.index = name, index
        self.wants_figure = "plot" in described.options and keywords.get("plot") is True
        if "plot" in described.options and isinstance(keywords.get("plot"), bool):
            keywords = keywords | {"plot": None}
        if keywords.get("format") and not keywords.get("output"):
            raise UsageError("`format` is that of a file; name one with `output`")
        if not keywords.get("output") and any(
            one["role"] == "default" and one["is_text"] for one in described.products
        ):
            # What the command line would print in the table's place is made only on request.
            keywords = keywords | {"format": "tsv"}
        options = described.after_reading if index is not None else described.options
        self.given = Given(name, options, keywords).with_corpus(sources, held=True)

    def result(self) -> Result:
        result = Result(self.run(self.wants_figure, []), self)
        written = {*FILE_OPTIONS, *(keyword(product["name"]) for product in command(self.name).products)}
        self.given.values = [(name, text) for name, text in self.given.values if name not in written]
        return result

    def run(self, figure: bool, products: list[str]) -> _native.Outcome:
        return _native.analyse(self.name, self.index, self.given, figure, products)

    def run_for_table(self) -> _native.Outcome:
        given = copy(self.given)
        given.values = [*given.values, ("format", "tsv")]
        return _native.analyse(self.name, self.index, given, False, [])


class Result:
    """A table of Arrow columns, with the settings that made it.

    `result["term"]` is a column as a list, and iterating gives each row as a dict. Any library that has
    the Arrow PyCapsule interface takes a result as it is, without a copy.
    """

    #: Whether the call wrote a format of its own, such as CoNLL-U, and spared itself the table.
    _lacks_rows = False

    def __init__(self, outcome: _native.Outcome, job: Job | None = None) -> None:
        self._outcome, self._job = outcome, job
        self._products = dict(outcome.products())
        #: What should be known of this result. Each is also issued as a warning of the class `Note`.
        self.notes = tell(outcome.notes)
        if job and not outcome.rows:
            made = (one for one in command(job.name).products if one["name"] in self._products)
            self._lacks_rows = any(one["role"] != "beside" and one["is_text"] for one in made)

    @cached_property
    def _table(self) -> _native.Outcome:
        return self._again("its rows").run_for_table() if self._lacks_rows else self._outcome

    @property
    def columns(self) -> list[str]:
        """The names of the columns."""
        return [name for name, _ in self._outcome.columns]

    @property
    def caption(self) -> str:
        """How to read the table, in a line."""
        return in_keywords(self._outcome.caption)

    @property
    def settings(self) -> dict[str, Any]:
        """The version, the command, the corpus, the options and the seed."""
        import json

        return dict(json.loads(self._outcome.settings))

    @cached_property
    def figure(self) -> Figure:
        """The command's figure. Unless `plot` asked for it, the command is run again to draw it."""
        if self._outcome.svg() is not None:
            return Figure(self._outcome)
        job = self._again("a figure")
        if "plot" not in command(job.name).options or (drawn := job.run(True, [])).svg() is None:
            raise UsageError(f"{job.name}() has no figure for this result")
        return Figure(drawn)

    def product(self, name: str) -> bytes:
        """The contents of a file that the command can make besides its table, such as `mtx`.

        Unless the call made it, the command is run again.
        """
        name = name.replace("_", "-")
        if name not in self._products:
            job = self._again(f"`{name}`")
            known = [product["name"] for product in command(job.name).products]
            if name not in known:
                raise UsageError(
                    f"{job.name}() makes no `{name}`; it makes {', '.join(known) or 'only a table'}"
                )
            self._products.update(job.run(False, [name]).products())
        if name not in self._products:
            raise UsageError(f"these options make nothing for `{name}`")
        return self._products[name]

    def save(self, path: Path, format: str | None = None) -> None:
        """Save the result as `output=path` would have: in the `format` that the extension names."""
        name = self.settings["command"]
        if name not in _native.analyses():
            return self._outcome.save_table(path)
        given = Given(name, command(name).options, {"output": path, "format": format})
        if self._job:
            given.values += self._job.given.values
            given.held |= self._job.given.held
        if self._lacks_rows or not self._outcome.write(name, self._job.index if self._job else None, given):
            _native.analyse(name, self._again("this format").index, given, False, [])

    def to_dict(self) -> dict[str, list[Any]]:
        """Each column as a list. A missing value is None."""
        return {name: self[name] for name in self.columns}

    def to_arrow(self) -> pyarrow.Table:
        """The table for pyarrow, without a copy."""
        return require("pyarrow", "pyarrow").table(self)

    def to_polars(self) -> polars.DataFrame:
        """The table for polars."""
        frame: polars.DataFrame = require("polars", "polars").DataFrame(self)
        return frame

    def to_pandas(self) -> pandas.DataFrame:
        """The table for pandas. A column of whole numbers that lacks some has the type float."""
        pandas = require("pandas", "pandas")
        try:
            return self.to_arrow().to_pandas()
        except ImportError:
            pass

        def column(cells: list[Any], kind: str) -> Any:
            whole = "float64" if None in cells else "int64"
            return pandas.Series(cells, dtype={"int": whole, "float": "float64", "str": None}[kind])

        return pandas.DataFrame({name: column(self[name], kind) for name, kind in self._outcome.columns})

    def to_scipy(self) -> scipy.sparse.csr_matrix:
        """The result of `vectors` as a matrix, whose rows are `docs` and whose columns are `terms`."""
        return to_scipy(self._of_matrix(self._outcome.matrix()))

    @property
    def docs(self) -> list[str]:
        """The document of each row of `to_scipy()`, in the order of the corpus."""
        return self._of_matrix(self._outcome.labels())[0]

    @property
    def terms(self) -> list[str]:
        """The term of each column of `to_scipy()`, in the order of their text."""
        return self._of_matrix(self._outcome.labels())[1]

    def _of_matrix(self, part: Part | None) -> Part:
        if part is None:
            raise NoMatrixError("only vectors() gives a matrix, and a pickled result keeps only its table")
        return part

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        return self._table.__arrow_c_stream__(requested_schema)

    def __len__(self) -> int:
        return self._table.rows

    def __getitem__(self, column: str) -> list[Any]:
        cells = self._table.cells(column) if isinstance(column, str) else None
        if cells is None:
            raise KeyError(f"there is no column {column!r}; there are {', '.join(self.columns)}")
        return cells

    def __iter__(self) -> Iterator[dict[str, Any]]:
        columns = self.to_dict()
        return (dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True))

    def __repr__(self) -> str:
        from shutil import get_terminal_size

        table, _, footer = self._table.text(get_terminal_size((110, 25)).columns).rpartition("\n\n")
        footer = footer.replace("Use -o FILE for everything.", "Use to_pandas() or save() for everything.")
        return f"{table}\n\n{in_keywords(footer.rstrip())}"

    def _repr_html_(self) -> str:
        table, _, footer = self._table.html().rpartition("</table>")
        html = f"{table}</table>{in_keywords(footer)}"
        if svg := self._outcome.svg():
            from base64 import b64encode

            html += (
                f'<img alt="The figure" src="data:image/svg+xml;base64,{b64encode(svg.encode()).decode()}">'
            )
        return html

    def __getstate__(self) -> tuple[Any, ...]:
        columns = [(name, kind, self[name]) for name, kind in self._outcome.columns]
        return columns, self._outcome.settings, self.caption, self.notes, list(self._products.items())

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        self._outcome, self._job = _native.Outcome.restore(*state), None
        self._products, self.notes = dict(self._outcome.products()), self._outcome.notes

    def _again(self, wanted: str) -> Job:
        if self._job is None:
            raise UsageError(f"this result has only its table; for {wanted}, run the command again")
        return self._job

    def _for_option(self, option: Option) -> Result | bytes:
        """For a file option of another call: what was learnt, if that is wanted, or else the table."""
        if self._job is None and not self._products:
            return self
        own = {product["name"] for product in command(self.settings["command"]).products}
        wanted = {f"save-{option['name']}", option["placeholder"].lower()}
        return next((self.product(name) for name in sorted(own & wanted)), self)
