"""Every command gives one table on the command line, in Python and from the server."""

import json
import subprocess
import urllib.request
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import pytest

import lexburst
from lexburst import _native
from lexburst._options import command, keyword
from support import BINARY, GAZETTE, ROOT, parquet_rows, program

#: The least that each command must be told.
REQUIRED: dict[str, list[str]] = json.loads((ROOT / "tests/required.json").read_text())
LOCAL = urllib.request.build_opener(urllib.request.ProxyHandler({}))


#: For the commands that find nothing in the gazette: a file's name, and its contents.
OTHER_CORPORA = {
    "extract": ("a.txt", "Mary Jones, president of Acme Corp, said that it was a good year."),
    "train": (
        "a.conllu",
        "1\tGulls\tgull\tNOUN\t_\t_\t2\tnsubj\t_\t_\n2\tfly\tfly\tVERB\t_\t_\t0\troot\t_\t_\n\n" * 9,
    ),
}


@contextmanager
def serving(corpus: Path) -> Iterator[str]:
    with subprocess.Popen(
        [BINARY, "serve", corpus, "--no-open"], stdout=subprocess.PIPE, text=True
    ) as server:
        try:
            assert server.stdout
            yield server.stdout.readline().strip()
        finally:
            server.terminate()


def ask(url: str, body: bytes | None = None, method: str | None = None) -> Any:
    request = urllib.request.Request(url, body, {"Content-Type": "application/json"}, method=method)
    with LOCAL.open(request) as answer:
        return json.loads(answer.read() or "null")


def served_rows(address: str, name: str, options: dict[str, Any]) -> list[dict[str, Any]]:
    options = options.copy()
    for key, value in options.items():
        if command(name).options[key]["kind"] == "file" and (ROOT / value).is_file():
            options[key] = f"{name}-{key}/{(ROOT / value).name}"
            ask(f"{address}api/files/{options[key]}", (ROOT / value).read_bytes(), "PUT")
    job = ask(f"{address}api/jobs", json.dumps({"command": name, "options": options}).encode())
    while job["state"] == "running":
        job = ask(f"{address}api/jobs/{job['id']}")
    assert job["state"] == "done", job
    with LOCAL.open(f"{address}api/jobs/{job['id']}/files/table.parquet") as table:
        return parquet_rows(table.read())


def keywords(name: str, arguments: list[str]) -> dict[str, Any]:
    options = command(name).options
    by_position = iter(key for key, option in options.items() if option["is_required"])
    found, rest = {}, iter(arguments)
    for argument in rest:
        if argument.startswith("--"):
            key = keyword(argument[2:])
            found[key] = options[key]["kind"] == "switch" or next(rest)
        else:
            found[next(by_position)] = argument
    return found


@pytest.mark.parametrize("name", _native.analyses())
def test_every_front_gives_the_same_table(name: str, tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.chdir(ROOT)
    corpus, arguments = GAZETTE, REQUIRED.get(name, [])
    if name in OTHER_CORPORA:
        corpus = tmp_path / OTHER_CORPORA[name][0]
        corpus.write_text(OTHER_CORPORA[name][1])
    printed = parquet_rows(program(name, *arguments, "--format", "parquet", corpus))
    options = keywords(name, arguments)
    assert printed
    assert list(getattr(lexburst.Corpus(corpus), keyword(name))(**options)) == printed
    assert list(lexburst.run(name, corpus, **options)) == printed
    with serving(corpus) as address:
        assert served_rows(address, name, options) == printed


def test_a_corpus_in_memory_is_served_until_it_is_stopped(records: list[dict[str, Any]]) -> None:
    corpus = lexburst.Corpus(records)
    with corpus.serve(no_open=True) as server:
        assert served_rows(server.url, "freq", {"top": 5}) == list(corpus.freq(top=5))
    with pytest.raises(OSError, match="refused"):
        ask(f"{server.url}api/corpora")
