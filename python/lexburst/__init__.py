"""Corpus statistics and text mining that know words come in bursts.

Open a `Corpus`, and call any command of the `lexburst` program as its method:

    corpus = lexburst.Corpus("speeches.csv")
    corpus.keywords(target="party=Whig", unit="president").to_pandas()
"""

from typing import TYPE_CHECKING

from lexburst._corpus import Corpus
from lexburst._errors import (
    CorpusError,
    Error,
    FileError,
    InputError,
    MissingFileError,
    Note,
    UsageError,
)
from lexburst._figure import Figure
from lexburst._functions import Simulation, index, run, serve, simulate
from lexburst._native import version as __version__
from lexburst._page import Report, Server
from lexburst._result import Result

if TYPE_CHECKING:
    from lexburst._vectorizer import Vectorizer as Vectorizer

__all__ = [
    "Corpus",
    "CorpusError",
    "Error",
    "Figure",
    "FileError",
    "InputError",
    "MissingFileError",
    "Note",
    "Report",
    "Result",
    "Server",
    "Simulation",
    "UsageError",
    "__version__",
    "index",
    "run",
    "serve",
    "simulate",
]

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        # These need libraries that are optional, and slow to import.
        from importlib import import_module

        if name == "Vectorizer":
            return import_module("lexburst._vectorizer").Vectorizer
        if name == "spark":
            return import_module("lexburst.spark")
        raise AttributeError(f"module 'lexburst' has no attribute {name!r}")
