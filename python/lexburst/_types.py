"""What options take, for type checkers."""

import os
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any, Protocol, TypeAlias

if TYPE_CHECKING:
    from lexburst._corpus import Corpus


class ArrowStream(Protocol):
    """A data frame, a `Result`, or anything else that has the Arrow PyCapsule interface."""

    def __arrow_c_stream__(self, requested_schema: Any = None) -> object: ...


Path: TypeAlias = str | os.PathLike[str]
#: A file, or what it would hold.
Data: TypeAlias = Path | bytes | ArrowStream | Mapping[str, Any] | Iterable[Any]
Documents: TypeAlias = "Path | Corpus | ArrowStream | Mapping[str, Any] | Iterable[Any]"
