"""A word's page on 100 million tokens: every request that the page makes, at once, up to the last answer."""

import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial

from fronts import panel, serving
from harness import Bench, Comparison

# The server keeps its answers, so each word is asked for once.
WORDS = ["tariff", "zeppelin", "free trade", "government", "would", "the"]


def run(bench: Bench) -> Iterator[Comparison]:
    with serving(bench, bench.index(bench.large(5))) as address:
        for word in WORDS:
            options = [{"term": word, "by": "half"}, {"query": word, "top": 25}, {"query": word}]
            start = time.perf_counter()
            with ThreadPoolExecutor() as pool:
                profile, *_ = pool.map(partial(panel, address), ["word", "kwic", "collocates"], options)
            seconds = time.perf_counter() - start
            which = "The server's first page" if word == WORDS[0] else "The page"
            yield Comparison(f"{which} of a word, `{word}` ({profile['count']:,} hits)", seconds)
