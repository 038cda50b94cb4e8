"""The server, without a browser."""

import json
import os
import random
import signal
import sys
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import pytest
from served import GAZETTE, Server, printed, serving, write_records


def printed_rows(line: str) -> list[dict[str, Any]]:
    return [json.loads(row) for row in printed(f"{line} --format jsonl").splitlines()]


def test_only_the_page_itself_is_answered(server: Server) -> None:
    own = urlsplit(server.address)
    assert own.hostname == "127.0.0.1"
    assert server.ask("GET", "api/corpora", Origin=f"http://{own.netloc}")[0] == 200
    assert server.ask("GET", "api/corpora", Host=f"localhost:{own.port}")[0] == 200
    for host in ["elsewhere.example", f"127.0.0.1.example:{own.port}", "localhost:x.example"]:
        assert server.ask("GET", "api/corpora", Host=host)[0] == 403
    for origin in ["http://elsewhere.example", "null", "http://127.0.0.1:1"]:
        assert server.ask("PUT", "api/files/a.txt", b"a", Origin=origin)[0] == 403
    for path in ["/", "/api/corpora", f"/{'0' * 32}/api/corpora"]:
        assert server.ask("GET", path)[0] == 403


def test_no_file_is_read_or_written_unless_it_was_given(tmp_path: Path) -> None:
    (tmp_path / "private.txt").write_text("sea\n")
    (tmp_path / "uploads").mkdir()
    with serving(GAZETTE, folder=tmp_path, TMPDIR=str(tmp_path / "uploads")) as server:
        for name in ["private.txt", str(tmp_path / "private.txt"), "../../private.txt", "-", "."]:
            for command, option in [
                ("open", "files"),
                ("freq", "stop"),
                ("freq", "terms"),
                ("keywords", "against"),
            ]:
                assert "not a file that was given" in server.run(command, **{option: name})["error"]
        assert "has no option" in server.run("freq", output="out.tsv")["error"]
        for name in ["../out.txt", "%2E%2E%2Fout.txt", f"%2F{tmp_path}/out.txt"]:
            assert server.ask("PUT", f"api/files/{name}", b"sea")[0] == 400
        assert server.ask("PUT", "api/files/list.txt", b"sea")[0] == 201
        assert server.ask("PUT", "api/files/list.txt", b"other")[0] == 400
        assert [row["term"] for row in server.rows(server.run("freq", terms="list.txt"))] == ["sea"]
        if sys.platform != "win32":
            assert [path.stat().st_mode & 0o077 for path in (tmp_path / "uploads").glob("*-uploads-*")] == [0]
            server.process.send_signal(signal.SIGINT)
            assert server.process.wait(20) == 0
            assert sorted(path.name for path in tmp_path.rglob("*")) == ["private.txt", "uploads"]


@pytest.mark.skipif(sys.platform == "win32", reason="needs a Unix terminal")
def test_closing_the_terminal_removes_the_uploads(tmp_path: Path) -> None:
    terminal, its_end = os.openpty()
    with serving(stderr=its_end, TMPDIR=str(tmp_path)) as server:
        assert server.ask("PUT", "api/files/a.txt", b"sea")[0] == 201
        server.process.send_signal(signal.SIGHUP)
        assert server.process.wait(20) == 0
    os.close(terminal)
    os.close(its_end)
    assert list(tmp_path.iterdir()) == []


def test_rows_are_sorted_filtered_and_paged(server: Server) -> None:
    job = server.run("burstiness", by="section", min_count=3)
    rows = server.rows(job)
    assert (
        server.rows(job, sort="-count", offset=30, limit=20) == sorted(rows, key=lambda r: -r["count"])[30:50]
    )
    assert server.rows(job, sort="term") == sorted(rows, key=lambda row: row["term"])
    for sort in ["q_value", "-q_value"]:
        is_empty = [row["q_value"] is None for row in server.rows(job, sort=sort)]
        assert is_empty == sorted(is_empty) and is_empty[-1] and not is_empty[0]
    chosen = [row for row in rows if row["count"] >= 5 and row["section"] != "news" and "ea" in row["term"]]
    assert chosen and server.rows(job, filter=["count >= 5", "section!=news", "term~EA"]) == chosen
    assert server.rows(job, filter="FOO") == [
        row for row in rows if "foo" in row["section"] + " " + row["term"]
    ]
    saved = server.ask("GET", f"api/jobs/{job['id']}/files/table.jsonl?filter=count%3E40&sort=-count")[1]
    assert [json.loads(line) for line in saved.splitlines()] == server.rows(
        job, filter="count>40", sort="-count"
    )
    assert server.ask("GET", f"api/jobs/{job['id']}/rows?filter=count%3Emany")[0] == 400


def test_the_left_of_a_concordance_sorts_by_the_nearest_word(server: Server) -> None:
    job = server.run("kwic", query="the")
    nearest = [row["left"].split(" ")[-1].lower() for row in server.rows(job, sort="left")]
    assert nearest == sorted(nearest)


@pytest.mark.skipif(sys.platform != "linux", reason="the browser is started through xdg-open")
def test_the_browser_is_given_an_address_that_works_once(tmp_path: Path) -> None:
    os.mkfifo(tmp_path / "given")
    (tmp_path / "xdg-open").write_text(f'#!/bin/sh\necho "$1" > "{tmp_path}/given"\n')
    (tmp_path / "xdg-open").chmod(0o700)
    with serving(opens=True, PATH=str(tmp_path)) as server:
        ticket = urlsplit((tmp_path / "given").read_text().strip()).path
        assert ticket not in server.address
        assert [server.ask("GET", ticket)[0] for _ in range(2)] == [303, 403]


def test_the_command_line_gives_the_download(server: Server) -> None:
    options = {
        "query": "it's|sea*|harbour",
        "where": ["author=Miriam Tack", "date>1993"],
        "sort": "random",
        "seed": 7,
    }
    job = server.run("kwic", **options, keep_case=True, regex=False)
    assert job["result"]["rows"] > 3
    assert (
        printed(job["result"]["command_line"])
        == server.ask("GET", f"api/jobs/{job['id']}/files/table.tsv")[1]
    )


@pytest.mark.parametrize(
    ("term", "view"), [("cannery", {}), ("the council", {}), ("boats", {"stem": "english"})]
)
def test_a_words_figures_are_those_of_the_commands(server: Server, term: str, view: dict[str, str]) -> None:
    word = server.run("word", term=term, by="topics", date="date", **view)["result"]
    (counted,), (fitted,) = (
        server.rows(server.run(name, term=term, **view)) for name in ["freq", "burstiness"]
    )
    for name in ["count", "docs", "per_million", "dp"]:
        assert word[name] == pytest.approx(counted[name], rel=1e-6)
    assert word["fit"].pop("kind") == fitted["kind"]
    assert word["fit"] == pytest.approx({name: fitted[name] for name in word["fit"]}, rel=1e-6)
    for part, field in [("groups", "topics"), ("periods", "date")]:
        rates = {
            row[field]: row["per_million"]
            for row in server.rows(server.run("freq", term=term, by=field, **view))
        }
        assert {rate["label"]: rate["per_million"] for rate in word[part]} == pytest.approx(rates, rel=1e-6)
    assert sum(place["count"] for place in word["stretches"] if place) == word["count"]
    assert sum(gaps["inside"] for gaps in word["gaps"]) == word["count"] - word["docs"]
    assert sum(gaps["across"] for gaps in word["gaps"]) == word["docs"] - 1
    assert sum(gaps["expected"] for gaps in word["gaps"]) == pytest.approx(word["count"] - 1, abs=0.6)


def test_the_pages_of_a_document_are_its_text(tmp_path: Path) -> None:
    long = "“Well—" + "".join(f"wörd{n % 7}, 中文 and\n\n" for n in range(2500)) + "end.”"
    texts = [long, "", "...", "a twin", "the twin"]
    records = [{"id": f"d{min(n, 3)}", "text": text} for n, text in enumerate(texts)]
    with serving(write_records(tmp_path / "a.jsonl", records)) as server:
        for doc, text in [("d0", long), ("d1", ""), ("d2", "...")]:
            first = server.run("document", doc=doc)["result"]
            starts = range(1, max(first["length"], 1) + 1, first["page_tokens"])
            assert (
                "".join("".join(server.run("document", doc=doc, at=at)["result"]["pieces"]) for at in starts)
                == text
            )
        assert server.run("document", doc="d3", term="the", at=1)["result"]["copy"] == [2, 2]
        assert "no document has the id" in server.run("document", doc="d9")["error"]


def test_kept_views_and_counts_change_no_answer(tmp_path: Path) -> None:
    choose = random.Random(1).choices
    words = ["sea", "Sea", "seas", "ship", "the", "of", "sail"]
    records = [{"side": n % 2, "text": " ".join(choose(words, k=60))} for n in range(60)]
    with serving(write_records(tmp_path / "a.jsonl", records)) as server:
        views: list[dict[str, Any]] = [
            {},
            {"where": "side=1"},
            {"keep_case": True},
            {"stem": "porter"},
            {"by": "side"},
        ]
        for view in views:
            for command, options in [
                ("freq", {}),
                ("collocates", {"query": "sea"}),
                ("collocates", {"query": "of"}),
            ]:
                job = server.run(command, **options, **view)
                assert server.rows(job) == printed_rows(job["result"]["command_line"])


def test_a_job_shows_its_progress_and_can_be_cancelled(server: Server) -> None:
    job = server.start("calibrate", splits=100_000)
    assert job["state"] == "running" and job["stage"]
    assert server.start("calibrate", splits=100_000)["id"] == job["id"]
    assert server.run("freq", top=1)["state"] == "done"
    assert server.ask("DELETE", f"api/jobs/{job['id']}")[0] == 204
    assert server.finish(job)["state"] == "cancelled"


def test_jobs_keep_to_the_memory_that_the_server_was_given() -> None:
    with serving(GAZETTE, "--memory", "1M") as server:
        assert "--memory" in server.run("cluster", method="ward", clusters=2, segment=10)["error"]
