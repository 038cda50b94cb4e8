"""Exceptions and notes."""

import os
import sys
import warnings
from collections.abc import Iterable
from importlib import import_module
from typing import Any

from lexburst._options import in_keywords


class Error(Exception):
    """Anything that lexburst refuses or fails to do."""


class UsageError(Error, ValueError, TypeError):
    """The options are unknown, ill-formed or at odds with one another, whatever the corpus."""


class CorpusError(Error, ValueError):
    """The corpus cannot answer what was asked, as when it lacks a field."""


class InputError(Error, ValueError):
    """A file or a table is broken, ambiguous or in a format that is not read."""


class FileError(Error, OSError):
    """A file could not be read or written."""


class MissingFileError(FileError, FileNotFoundError):
    """A file does not exist."""


class Note(UserWarning):
    """What was left out or assumed, or why a result cannot be trusted."""


def make(kind: str, message: str, notes: list[str]) -> Error:
    """The exception of the class called `kind`, for the native module to raise."""
    error: Error = globals()[kind](in_keywords("\nnote: ".join([message, *notes])))
    return error


def tell(notes: Iterable[str]) -> list[str]:
    """Issue each note as a warning, from the line that called the package, and return them."""
    told = [in_keywords(note) for note in notes]
    level, frame = 1, sys._getframe()
    while frame.f_back and frame.f_code.co_filename.startswith(os.path.dirname(__file__) + os.sep):
        level, frame = level + 1, frame.f_back
    for note in told:
        warnings.warn(note, Note, stacklevel=level)
    return told


def require(module: str, package: str) -> Any:
    """Import an optional library."""
    try:
        return import_module(module)
    except ModuleNotFoundError as cause:
        raise ModuleNotFoundError(f"this needs {package}: pip install {package}", name=module) from cause
