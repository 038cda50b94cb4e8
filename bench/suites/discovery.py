"""`bridges`, `discover` and `namesakes` from raw files, on real records and on large ones made from them."""

import csv
import io
import json
import random
from collections.abc import Iterable, Iterator
from pathlib import Path

from harness import Bench, Comparison

Row = dict[str, str]


def rows(bench: Bench, *arguments: str | Path) -> list[Row]:
    return list(csv.DictReader(io.StringIO(bench.output(*arguments)), delimiter="\t"))


def written(path: Path, records: Iterable[object]) -> Path:
    if not path.exists():
        partial = path.with_suffix(".partial")
        with partial.open("w", encoding="utf-8") as out:
            out.writelines(json.dumps(record) + "\n" for record in records)
        partial.rename(path)
    return path


def spliced_titles(bench: Bench, source: Path, count: int) -> Iterator[object]:
    """Each is the start of one real title and the end of another, so that new phrases keep coming."""
    found = rows(bench, "kwic", source, "--query", "*", "--window", "99", "--show", "mesh")
    starts = [(row["left"], row["mesh"]) for row in found]
    ends = [f"{row['match']} {row['right']}" for row in found]
    chance = random.Random(1)
    for (start, mesh), end in zip(
        chance.choices(starts, k=count), chance.choices(ends, k=count), strict=True
    ):
        yield {"text": f"{start} {end}", "mesh": mesh.split("; ")}


def one_name(bench: Bench, source: Path, count: int) -> Iterator[object]:
    """Real mentions, all under one surname and initial, each with its own share of its abstract."""
    fields = "pmid,first,initials,affiliation,email,coauthors,mesh,journal,pubdate,language"
    hits: list[str | Path] = [
        "kwic",
        source,
        "--query",
        "*",
        "--window",
        "999",
        "--sort",
        "random",
        "--top",
        str(count),
    ]
    for number, row in enumerate(rows(bench, *hits, "--show", fields)):
        text = f"{row['left'][:90]}\n\n{row['left'][90:]} {row['right']}"
        own = {"pmid": str(number), "last": "Wang", "initials": "Y" + row["initials"][1:], "text": text}
        yield {name: row[name] for name in fields.split(",")} | own


def run(bench: Bench) -> Iterator[Comparison]:
    closed, opened = (bench.corpora / "swanson" / name for name in ["migraine-magnesium", "migraine-open"])
    seconds = bench.time(
        "bridges", closed / "migraine.jsonl.zst", "--against", closed / "magnesium.jsonl.zst"
    )
    yield Comparison("`bridges` of migraine and magnesium", seconds)

    names = ["migraine", "platelet-aggregation", "vasoconstriction", "spreading-depression"]
    own, *others = (opened / f"{name}.jsonl.zst" for name in names)
    yield Comparison("`discover` from migraine", bench.time("discover", own, "--against", *others))

    first, second = (
        written(bench.work / f"titles-{number}.jsonl", spliced_titles(bench, source, 500_000))
        for number, source in enumerate(others[:2])
    )
    seconds = bench.time("bridges", first, "--against", second, runs=1)
    yield Comparison("`bridges` of two literatures of 500,000 titles, with headings", seconds)

    authors = bench.corpora / "author-names"
    papers = one_name(bench, authors / "clusters/mentions.jsonl.zst", 10_000)
    seconds = bench.time("namesakes", written(bench.work / "one-name.jsonl", papers), runs=1)
    yield Comparison("`namesakes` of one name with 10,000 papers", seconds)
    seconds = bench.time("namesakes", authors / "pairs/articles.xml.gz", runs=1)
    yield Comparison("`namesakes` of all names in 3,744 PubMed records, with up to 5,425 authors", seconds)
