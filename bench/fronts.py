"""One job, timed through the command line, Python or the page. Each run is in a new process."""

import json
import subprocess
import time
import urllib.request
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from harness import Bench
from jobs import Options, flags

LOCAL = urllib.request.build_opener(urllib.request.ProxyHandler({}))
WRONG_USAGE = 2
# A job is stopped after this long, or three times as long on a corpus of more than this size.
LONGEST, LARGE = 60, 200 << 20


class Refused(Exception):
    """The options do not apply to the command, or the input is past one of its limits."""

    def __init__(self, status: int, message: bytes) -> None:
        super().__init__(message.decode())
        self.applies = status != WRONG_USAGE


def command_line(bench: Bench, corpus: Path, name: str, options: Options) -> float:
    """From the start of the process to its last row."""
    output = {"report": "report.html", "index": "timed.lxb"}.get(name)
    files = [f"--output={bench.work / output}"] if output else []
    start = time.perf_counter()
    command = [str(bench.binary), name, str(corpus), *flags(options), *files]
    limit = LONGEST * (3 if corpus.stat().st_size > LARGE else 1)
    done = subprocess.run(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, timeout=limit)
    if done.returncode in (1, WRONG_USAGE):
        raise Refused(done.returncode, done.stderr)
    done.check_returncode()
    return time.perf_counter() - start


def python(bench: Bench, corpus: Path, name: str, options: Options) -> float:
    """From opening the corpus to having the result."""
    return float(bench.package("once", corpus, name, json.dumps(options))["seconds"])


def page(bench: Bench, corpus: Path, name: str, options: Options) -> float:
    """From the page's request to its first rows, without the browser."""
    with serving(bench, corpus) as address:
        if other := options.get("against"):
            options = {**options, "against": Path(other).name}
            upload = urllib.request.Request(
                f"{address}api/files/{Path(other).name}", Path(other).read_bytes()
            )
            upload.method = "PUT"
            LOCAL.open(upload).close()
        start = time.perf_counter()
        panel(address, name, options)
        return time.perf_counter() - start


@contextmanager
def serving(bench: Bench, corpus: Path) -> Iterator[str]:
    """The address of a new server."""
    command = [str(bench.binary), "serve", str(corpus), "--no-open"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        try:
            assert server.stdout
            yield server.stdout.readline().strip()
        finally:
            server.terminate()


def ask(address: str, body: Any = None) -> Any:
    data = None if body is None else json.dumps(body).encode()
    with LOCAL.open(urllib.request.Request(address, data, {"Content-Type": "application/json"})) as answer:
        return json.load(answer)


def panel(address: str, command: str, options: Options) -> Any:
    """The requests that fill one panel of the page."""
    job = ask(f"{address}api/jobs", {"command": command, "options": options})
    while job["state"] == "running":
        job = ask(f"{address}api/jobs/{job['id']}")
    if job["state"] != "done":
        raise SystemExit(f"{command} {options}: {job}")
    if "rows" in job["result"]:
        ask(f"{address}api/jobs/{job['id']}/rows?limit=25")
    return job["result"]
