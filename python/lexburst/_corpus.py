"""A corpus that is open."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING, Any

from lexburst import _native
from lexburst._arguments import Given, Texts, flattened, is_path, is_used_up
from lexburst._commands import Commands
from lexburst._described import options_of
from lexburst._errors import MissingFileError, UsageError, tell
from lexburst._options import OPEN, READING, command
from lexburst._page import Report, Server
from lexburst._result import Job, Result

if TYPE_CHECKING:
    from collections.abc import Iterable

    from typing_extensions import Unpack

    from lexburst._commands import CorpusOptions, ReportOptions, ServeOptions
    from lexburst._types import Documents, Path


class Corpus(Commands):
    """Documents, indexed once for any number of analyses.

    Every command is a method, and every flag a keyword. The options for reading are those of `__init__`.
    """

    #: What was left out or assumed in reading.
    notes: list[str]

    @options_of(OPEN)
    def __init__(
        self, *sources: Documents, texts: Iterable[str] | None = None, **options: Unpack[CorpusOptions]
    ) -> None:
        """Open saved indexes, and read and index anything else. Several sources are read as one.

        A source is a file, a folder, a data frame, any Arrow stream, a dict of columns, a list of
        records or another Corpus. `texts` are documents given as strings. `seed`, `threads` and `memory`
        become the defaults of the corpus's methods.
        """
        found = gathered(sources, texts)
        given = Given(OPEN, command(OPEN).options, options).with_corpus(found)
        try:
            self._index, notes = _native.Index.open(given)
        except OSError as error:
            if any(
                isinstance(one, str) and " " in one and not os.path.splitext(one)[1][1:].isalnum()
                for one in found
            ):
                raise MissingFileError(f"{error}; if that is a text, give texts=[...]") from None
            raise
        self._name = ", ".join(name for option, name in given.values if option == "corpus")
        self._reading: dict[str, Any] = {key: value for key, value in options.items() if _is_reading(key)}
        self._defaults: dict[str, Any] = {
            key: value for key, value in options.items() if not _is_reading(key)
        }
        can_repeat = not any(map(is_used_up, found))
        absolute = (os.path.abspath(os.path.expanduser(one)) if is_path(one) else one for one in found)
        self._sources: list[Any] | None = list(absolute) if can_repeat else None
        self.notes = tell(notes)

    @property
    def tokens(self) -> int:
        """The number of tokens."""
        return self._index.tokens

    @property
    def fields(self) -> list[str]:
        """The names of the documents' fields."""
        return self._index.fields

    def __len__(self) -> int:
        return self._index.documents

    def __repr__(self) -> str:
        sizes = ((len(self), "document"), (self.tokens, "token"))
        documents, tokens = (f"{size:,} {noun}{'s' * (size != 1)}" for size, noun in sizes)
        return f"<Corpus of {documents} and {tokens}, with {', '.join(self.fields)}>"

    def index(self, output: Path) -> Corpus:
        """Read the sources again, save their index as `output`, and open that."""
        from lexburst._functions import index

        return index(self._originals("index"), output=output, **self._reading, **self._defaults)

    @options_of("report", after_reading=True)
    def report(self, output: Path | None = None, **options: Unpack[ReportOptions]) -> Report:
        """Say what is in the corpus, in one HTML page, which is saved if `output` names a file."""
        given = Given(
            "report", command("report").after_reading, {"output": output, **self._defaults, **options}
        )
        given.values += [("output", "-")] * (output is None)
        return Report(*_native.report(self._index, given))

    @options_of("serve", after_reading=True)
    def serve(self, **options: Unpack[ServeOptions]) -> Server:
        """Explore the corpus in a browser. The page is served in the background until `Server.stop`."""
        given = Given("serve", command("serve").after_reading, {**self._defaults, **options})
        return Server(given.with_corpus([self]))

    def _analyse(self, name: str, keywords: dict[str, Any]) -> Result:
        described, keywords = command(name), self._defaults | keywords
        if described.has_view or keywords.keys() - described.after_reading.keys():
            return Job(name, self._index, [], keywords).result()
        return Job(name, None, self._originals(name), self._reading | keywords).result()

    def _originals(self, purpose: str) -> list[Any]:
        if self._sources is None:
            raise UsageError(
                f"{purpose}() reads the sources themselves, and this corpus no longer has them, as it was "
                "made from a stream or unpickled; give them to lexburst.index() or lexburst.run()"
            )
        return self._sources

    def __getstate__(self) -> dict[str, Any]:
        paths = self._sources if self._sources and all(map(is_path, self._sources)) else None
        state = self.__dict__ | {"_sources": paths, "_index": None}
        if not paths or not all(map(_native.Index.is_saved, paths)):
            state["_index"] = self._index.shards()
        return state

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.__dict__.update(state)
        given = Given(OPEN, command(OPEN).options, self._reading)
        if state["_index"] is None:
            self._index, _ = _native.Index.open(given.with_corpus(state["_sources"]))
        else:
            self._index = _native.Index.of_shards(self._name, state["_index"], given)


def gathered(sources: Iterable[Any], texts: Iterable[str] | None) -> list[Any]:
    """Sources one by one, of which there must be some."""
    found = flattened(sources) + ([] if texts is None else [Texts(texts)])
    if not found:
        raise UsageError("no corpus was given; name files, or give a table or texts=[...]")
    return found


def _is_reading(key: str) -> bool:
    return bool(command(OPEN).options[key]["heading"] == READING)
