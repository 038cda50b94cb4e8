"""The commands that start from no open corpus."""

from __future__ import annotations

import os
from functools import cached_property
from typing import TYPE_CHECKING, Any

from lexburst import _native
from lexburst._arguments import Given
from lexburst._corpus import Corpus, gathered
from lexburst._described import options_of
from lexburst._errors import UsageError, tell
from lexburst._options import command
from lexburst._page import Server
from lexburst._result import Job, Result

if TYPE_CHECKING:
    from collections.abc import Iterable

    from typing_extensions import Unpack

    from lexburst._commands import IndexOptions, ServeOptions, SimulateOptions
    from lexburst._types import Documents, Path


def run(name: str, /, *sources: Documents, texts: Iterable[str] | None = None, **options: Any) -> Result:
    """Run one analysis on sources, as the command line does, with its options and those for reading.

    This indexes only what the analysis needs, and keeps nothing. For several analyses, open a `Corpus`.
    """
    if name not in _native.analyses():
        raise UsageError(f"`{name}` is not an analysis; try {', '.join(_native.analyses())}")
    return Job(name, None, gathered(sources, texts), options).result()


@options_of("index")
def index(
    *sources: Documents, output: Path, texts: Iterable[str] | None = None, **options: Unpack[IndexOptions]
) -> Corpus:
    """Read sources, as `Corpus` does, save their index as `output`, and open it."""
    given = Given("index", command("index").options, {"output": output, **options})
    # The last note only gives the size.
    notes = tell(_native.index(given.with_corpus(gathered(sources, texts)))[:-1])
    corpus = Corpus(output)
    corpus.notes = notes
    return corpus


@options_of("serve")
def serve(*sources: Documents, **options: Unpack[ServeOptions]) -> Server:
    """Explore sources in a browser, or else the files that are dropped on the page.

    The page is served in the background until `Server.stop`.
    """
    return Server(Given("serve", command("serve").options, options).with_corpus(sources))


class Simulation:
    """A made-up corpus, and the true parameters of its words."""

    def __init__(self, path: Path, truth: Result, folder: object) -> None:
        #: The corpus, as JSON Lines. Unless `output` named it, it lasts as long as this object.
        self.path = path
        #: A row for each word, which joins with that of `burstiness` on `term`.
        self.truth = truth
        self._folder = folder

    @cached_property
    def corpus(self) -> Corpus:
        """The corpus, indexed."""
        return Corpus(self.path)


@options_of("simulate")
def simulate(output: Path | None = None, **options: Unpack[SimulateOptions]) -> Simulation:
    """Make up a corpus whose words have a known burstiness, and save it if `output` names a file."""
    from tempfile import TemporaryDirectory

    folder = None
    if output is None:
        folder = TemporaryDirectory(prefix="lexburst-")
        output = os.path.join(folder.name, "simulated.jsonl")
    given = Given("simulate", command("simulate").options, {"output": output, **options})
    return Simulation(output, Result(_native.simulate(given)), folder)
