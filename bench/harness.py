"""What every suite uses: inputs, and ways to time lexburst and a peer."""

import json
import os
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

HERE = Path(__file__).resolve().parent
Argument = str | int | Path


@dataclass(frozen=True)
class Comparison:
    job: str
    seconds: float
    peer: str = ""
    peer_seconds: float | None = None


def duration(seconds: float) -> str:
    for unit, size in (("s", 1.0), ("ms", 1e-3)):
        if seconds >= size:
            return f"{seconds / size:.3g} {unit}"
    return f"{seconds * 1e6:.3g} µs"


class Bench:
    def __init__(self) -> None:
        self.binary = Path(os.environ.get("LEXBURST_BINARY", HERE.parent / "target/release/lexburst"))
        self.corpora = Path(os.environ["LEXBURST_CORPORA"]).resolve()
        self.peers = Path(os.environ["LEXBURST_PEERS"]).resolve()
        self.example = HERE.parent / "examples/gazette.jsonl"
        self.threads = os.cpu_count() or 1
        self.work = HERE / "work"
        self.work.mkdir(exist_ok=True)

    def corpus(self, folder: str) -> Path:
        """The JSON Lines file in one of the corpora's folders."""
        return next((self.corpora / folder).glob("*.jsonl.zst"))

    def large(self, copies: int) -> Path:
        """Real text, about 20 million tokens a copy."""
        path = self.work / f"large-{copies}.jsonl"
        if not path.exists():
            partial = path.with_suffix(".partial")
            with partial.open("wb") as out:
                script = [str(HERE / "peers/large_corpus.py"), str(self.corpora), f"--copies={copies}"]
                subprocess.run(["python3", *script], stdout=out, check=True)
            partial.rename(path)
        return path

    def index(self, source: Path, *options: str) -> Path:
        """An index of `source`, made again if the binary is newer."""
        path = self.work / "-".join([source.name.split(".")[0], *options, "index.lxb"])
        if not path.exists() or path.stat().st_mtime < self.binary.stat().st_mtime:
            self.output("index", source, *options, "-o", path)
        return path

    def output(self, *arguments: Argument) -> str:
        """What lexburst prints."""
        return self._run(arguments, subprocess.PIPE).decode()

    def time(self, *arguments: Argument, runs: int = 3) -> float:
        """The least wall-clock time of the whole command, from its start to its last row."""
        times = []
        for _ in range(runs):
            start = time.perf_counter()
            self._run(arguments, subprocess.DEVNULL)
            times.append(time.perf_counter() - start)
        return min(times)

    def peer(self, script: str, *arguments: Argument, program: str = "py/bin/python") -> dict[str, Any]:
        """The JSON line that one of the scripts in `peers` prints, with its own timings."""
        command = [self.peers / program, HERE / "peers" / script, *arguments]
        # The tools of the conda environment, such as Stan's compiler, must be found too.
        conda = self.peers / "conda"
        inside = ["micromamba", "run", "-p", conda] if "stan" in arguments else []
        printed = subprocess.check_output([str(part) for part in [*inside, *command]])
        result: dict[str, Any] = json.loads(printed.splitlines()[-1])
        return result

    def package(self, *arguments: Argument, script: str = "package.py") -> dict[str, Any]:
        """What a script in `peers` prints, in the Python that has lexburst's package."""
        python = os.environ.get("LEXBURST_PYTHON", HERE.parent / ".venv/bin/python")
        return self.peer(script, *arguments, program=str(python))

    def _run(self, arguments: tuple[Argument, ...], stdout: int) -> bytes:
        command = [str(part) for part in (self.binary, *arguments)]
        done = subprocess.run(command, stdout=stdout, stderr=subprocess.PIPE, check=False)
        if done.returncode != 0:
            raise SystemExit(f"{' '.join(command)}\n{done.stderr.decode()}")
        return done.stdout
