"""Runs `lexburst serve`, and talks to it."""

import http.client
import json
import os
import shlex
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import urlencode, urlsplit

ROOT = Path(__file__).resolve().parents[2]
BINARY = Path(os.environ.get("LEXBURST_BINARY", ROOT / "target/debug/lexburst")).resolve()
GAZETTE = ROOT / "examples/gazette.jsonl"


@dataclass
class Server:
    process: subprocess.Popen[str]
    address: str

    def ask(self, method: str, path: str, body: bytes | None = None, **headers: str) -> tuple[int, bytes]:
        """A path that starts with a slash is not under the secret."""
        parts = urlsplit(self.address)
        connection = http.client.HTTPConnection(parts.netloc)
        whole = path if path.startswith("/") else parts.path + path
        connection.request(method, whole, body, {"Content-Type": "application/json", **headers})
        with connection.getresponse() as response:
            return response.status, response.read()

    def get(self, path: str) -> Any:
        status, body = self.ask("GET", path)
        assert status == 200, body
        return json.loads(body)

    def start(self, command: str, **options: Any) -> Any:
        order = json.dumps({"command": command, "options": options})
        return json.loads(self.ask("POST", "api/jobs", order.encode())[1])

    def finish(self, job: Any) -> Any:
        while job["state"] == "running":
            job = self.get(f"api/jobs/{job['id']}")
        return job

    def run(self, command: str, **options: Any) -> Any:
        return self.finish(self.start(command, **options))

    def rows(self, job: Any, **choice: Any) -> list[dict[str, Any]]:
        assert job["state"] == "done", job
        names = [column["name"] for column in job["result"]["columns"]]
        rows = self.get(f"api/jobs/{job['id']}/rows?{urlencode(choice, doseq=True)}")["rows"]
        return [dict(zip(names, row, strict=True)) for row in rows]


@contextmanager
def serving(
    *arguments: str | Path,
    folder: Path = ROOT,
    opens: bool = False,
    stderr: int | None = None,
    **environment: str,
) -> Iterator[Server]:
    command = [BINARY, "serve", *([] if opens else ["--no-open"]), *arguments]
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=stderr, text=True, cwd=folder, env=os.environ | environment
    ) as process:
        try:
            assert process.stdout
            yield Server(process, process.stdout.readline().strip())
        finally:
            process.terminate()


def printed(line: str, folder: Path = ROOT) -> bytes:
    """What a command line that starts with `lexburst` prints."""
    return subprocess.check_output([BINARY, *shlex.split(line)[1:]], cwd=folder)


def write_records(path: Path, records: list[dict[str, Any]]) -> Path:
    path.write_text("".join(json.dumps(record) + "\n" for record in records), encoding="utf-8")
    return path
