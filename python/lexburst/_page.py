"""The report, and the page that is served."""

from __future__ import annotations

import atexit
import os
from typing import TYPE_CHECKING

from lexburst import _native
from lexburst._errors import UsageError, tell

if TYPE_CHECKING:
    from lexburst._arguments import Given
    from lexburst._types import Path


class Report:
    """A self-contained HTML page that says what is in a corpus. A notebook shows it in a frame."""

    def __init__(self, html: str, notes: list[str]) -> None:
        self.html = html
        self.notes = tell(notes)

    def save(self, path: Path) -> None:
        """Save the page, under a name that ends in `.html`."""
        if not os.fspath(path).lower().endswith((".html", ".htm")):
            raise UsageError("the name of a report must end in .html")
        _native.save(os.path.expanduser(path), self.html.encode())

    def __repr__(self) -> str:
        return f"<Report of {len(self.html):,} characters of HTML>"

    def _repr_html_(self) -> str:
        from html import escape

        style = "width:100%;height:80vh;border:0"
        return f'<iframe title="Report" sandbox style="{style}" srcdoc="{escape(self.html)}"></iframe>'


class Server:
    """A page that is served to this machine until `stop`, the end of a `with` block, or Python's end."""

    def __init__(self, given: Given) -> None:
        self._serving, notes = _native.Serving.start(given)
        #: Where the page is. Whoever has this address can read the corpus.
        self.url = self._serving.address
        self._process = os.getpid()
        atexit.register(self.stop)
        tell(notes)

    def stop(self) -> None:
        """Stop serving, and remove any files that were dropped on the page."""
        atexit.unregister(self.stop)
        # A forked process has none of the server's threads to wait for.
        if self._process == os.getpid():
            self._serving.stop()

    def wait(self) -> None:
        """Serve until Ctrl-C, as a script must if it is not to end at once."""
        from time import sleep

        try:
            while self._serving.is_running:
                sleep(0.2)
        except KeyboardInterrupt:
            self.stop()

    def __enter__(self) -> Server:
        return self

    def __exit__(self, *exception: object) -> None:
        self.stop()

    def __repr__(self) -> str:
        return f"<Server at {self.url}>" if self._serving.is_running else "<Server, stopped>"

    def _repr_html_(self) -> str | None:
        link = f'<a href="{self.url}" target="_blank" rel="noreferrer">Open the page</a>'
        return link if self._serving.is_running else None
