#!/usr/bin/env python3
"""Tokenise (lower-cased runs of word characters) and count or index a JSONL corpus."""

import argparse
import json
import os
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.metadata import version

seconds: dict[str, float] = {}


@contextmanager
def stage(name: str) -> Iterator[None]:
    start = time.perf_counter()
    yield
    seconds[name] = round(time.perf_counter() - start, 3)


def texts(path: str) -> Iterator[str]:
    import orjson
    import zstandard

    opener = zstandard.open if path.endswith(".zst") else open
    with opener(path, "rt", encoding="utf-8") as lines:
        for line in lines:
            yield orjson.loads(line)["text"]


def run_sklearn(path: str, threads: int) -> dict[str, int]:
    """Document-term matrix. CountVectorizer has no threaded mode."""
    from sklearn.feature_extraction.text import CountVectorizer

    with stage("doc_term_matrix"):
        x = CountVectorizer(token_pattern=r"\w+").fit_transform(texts(path))
    return {"docs": x.shape[0], "tokens": int(x.sum()), "types": x.shape[1]}


def run_tantivy(path: str, threads: int) -> dict[str, int]:
    """Positional index on disk; the text is not stored."""
    import tantivy

    schema = tantivy.SchemaBuilder()
    schema.add_text_field("text", stored=False, index_option="position")
    with tempfile.TemporaryDirectory() as folder:
        with stage("positional_index"):
            index = tantivy.Index(schema.build(), path=folder)
            writer = index.writer(heap_size=500_000_000 * threads, num_threads=threads)
            for text in texts(path):
                writer.add_document(tantivy.Document(text=text))
            writer.commit()
            writer.wait_merging_threads()
        index.reload()
        searcher = index.searcher()
        size = sum(f.stat().st_size for f in os.scandir(folder))
        return {"docs": searcher.num_docs, "segments": searcher.num_segments, "index_bytes": size}


def run_polars(path: str, threads: int) -> dict[str, int]:
    """Corpus frequency of every word; no positions, no per-document counts."""
    os.environ["POLARS_MAX_THREADS"] = str(threads)
    import polars as pl

    with stage("word_count"):
        words = pl.col("text").str.to_lowercase().str.extract_all(r"\w+").alias("word")
        counts = (
            pl.scan_ndjson(path, schema={"text": pl.String})
            .select(words)
            .explode("word")
            .drop_nulls()
            .group_by("word")
            .len()
            .collect(engine="streaming")
        )
    return {"tokens": int(counts["len"].sum()), "types": counts.height}


def run_duckdb(path: str, threads: int) -> dict[str, int]:
    """Corpus frequency of every word; no positions, no per-document counts."""
    import duckdb

    db = duckdb.connect(config={"threads": threads})
    db.execute("SET enable_progress_bar = false")
    with stage("word_count"):
        tokens, types = db.execute(
            r"""SELECT sum(n), count(*) FROM (
                  SELECT word, count(*) AS n FROM (
                    SELECT unnest(regexp_extract_all(lower(text), '[\pL\pN_]+')) AS word
                    FROM read_ndjson(?, columns = {text: 'VARCHAR'}))
                  GROUP BY word)""",
            [path],
        ).fetchone()
    return {"tokens": tokens, "types": types}


PEERS = {"scikit-learn": run_sklearn, "tantivy": run_tantivy, "polars": run_polars, "duckdb": run_duckdb}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus")
    parser.add_argument("--peer", choices=PEERS, required=True)
    parser.add_argument("--threads", type=int, default=2)
    args = parser.parse_args()
    result = PEERS[args.peer](args.corpus, args.threads)
    print(json.dumps({"peer": f"{args.peer} {version(args.peer)}", "seconds": seconds, **result}))
