"""The ten best documents for queries, from an index of 100 million tokens; and stop lists."""

import random
import re
from collections.abc import Iterator
from pathlib import Path

from harness import Bench, Comparison

KINDS = {"headline": slice(None), "two-word": slice(2)}
BATCHES = (1000, 10_000)


def write_queries(bench: Bench) -> dict[tuple[str, int], Path]:
    """Reuters' headlines, whole and cut to their first two words."""
    rows = bench.output("kwic", bench.corpus("reuters21578"), "--query", "reuter", "--show", "title")
    titles = sorted({row.rsplit("\t", 1)[1] for row in rows.splitlines()[1:]})
    words = [found for title in titles if len(found := re.findall(r"[a-z]{2,}", title.lower())) > 2]
    random.Random(1).shuffle(words)
    paths = {(kind, size): bench.work / f"queries-{kind}-{size}.txt" for kind in KINDS for size in BATCHES}
    for (kind, size), path in paths.items():
        path.write_text("".join(" ".join(query[KINDS[kind]]) + "\n" for query in words[:size]))
    return paths


def run(bench: Bench) -> Iterator[Comparison]:
    source = bench.large(5)
    index, paths = bench.index(source), write_queries(bench)
    peers = {
        peer: bench.peer(
            "search.py", source, bench.work / peer, *paths.values(), "--peer", peer, "--sample", n
        )
        for peer, n in [("tantivy", 1000), ("bm25s", 200)]
    }
    for (kind, size), path in paths.items():
        seconds = bench.time("search", index, "--queries", path, "--top", 10)
        for peer, result in peers.items():
            job = f"`search`, top 10 for {size:,} {kind} queries"
            yield Comparison(job, seconds, f"{peer}, index loaded", result["seconds"][path.stem])
    seconds = bench.time("search", index, "--query", "opec oil production quotas", "--top", 10)
    yield Comparison("`search`, one query with snippets", seconds)
    yield Comparison("`search --like`", bench.time("search", index, "--like", 600, "--top", 10, runs=1))
    yield Comparison("`stopwords`", bench.time("stopwords", index, runs=1))
