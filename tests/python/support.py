"""Paths, and ways to run the program and a fresh interpreter."""

import os
import subprocess
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet
import pytest

ROOT = Path(__file__).resolve().parents[2]
GAZETTE = ROOT / "examples/gazette.jsonl"
BINARY = os.environ.get("LEXBURST_BINARY", str(ROOT / "target/debug/lexburst"))


def program(*arguments: object) -> bytes:
    """What the program, built by Cargo, prints."""
    done = subprocess.run([BINARY, *map(str, arguments)], capture_output=True, cwd=ROOT, check=False)
    assert done.returncode == 0, done.stderr.decode()
    return done.stdout


def parquet_rows(contents: bytes) -> list[dict[str, Any]]:
    """Parquet, unlike the formats of text, keeps every digit."""
    return list(pyarrow.parquet.read_table(pa.BufferReader(contents)).to_pylist())


def nearly(rows: Iterable[dict[str, Any]]) -> list[dict[str, Any]]:
    """Rows that equal any with the same text and counts, and the same estimates to nine digits."""

    def near(cell: Any) -> Any:
        return pytest.approx(cell, rel=1e-9, abs=0) if isinstance(cell, float) else cell

    return [{name: near(cell) for name, cell in row.items()} for row in rows]


def python(code: str, *, without: tuple[str, ...] = ()) -> str:
    """What `code` prints in a new interpreter that lacks some modules."""
    start = f"import sys; sys.modules.update(dict.fromkeys({without!r})); GAZETTE = {str(GAZETTE)!r}\n"
    done = subprocess.run([sys.executable, "-c", start + code], capture_output=True, timeout=120, check=False)
    assert done.returncode == 0, done.stderr.decode()
    return done.stdout.decode().strip()
