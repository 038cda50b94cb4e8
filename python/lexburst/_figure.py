"""A figure."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING

from lexburst import _native

if TYPE_CHECKING:
    from lexburst._types import Path


class Figure:
    """The figure of a result, which a notebook shows."""

    def __init__(self, outcome: _native.Outcome) -> None:
        self._outcome = outcome

    def to_svg(self) -> str:
        """The figure as SVG."""
        return self._outcome.svg() or ""

    def to_png(self) -> bytes:
        """The figure as PNG."""
        return self._outcome.png() or b""

    def save(self, path: Path) -> None:
        """Save the figure, as the extension says: `.svg` or `.png`."""
        self._outcome.save_figure(os.path.expanduser(path))

    def _repr_svg_(self) -> str:
        return self.to_svg()
