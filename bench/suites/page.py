"""A word's page on 100 million tokens: every request that the page makes, at once, up to the last answer."""

import json
import subprocess
import time
import urllib.request
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any

from harness import Bench, Comparison

# The server keeps its answers, so each word is asked for once.
WORDS = ["tariff", "zeppelin", "whale", "free trade", "government", "people", "time", "would", "and", "the"]
LOCAL = urllib.request.build_opener(urllib.request.ProxyHandler({}))


def ask(address: str, body: Any = None) -> Any:
    data = None if body is None else json.dumps(body).encode()
    with LOCAL.open(urllib.request.Request(address, data, {"Content-Type": "application/json"})) as answer:
        return json.load(answer)


def panel(address: str, command: str, options: dict[str, Any]) -> Any:
    job = ask(f"{address}api/jobs", {"command": command, "options": options})
    while job["state"] == "running":
        job = ask(f"{address}api/jobs/{job['id']}")
    if "rows" in job["result"]:
        ask(f"{address}api/jobs/{job['id']}/rows?limit=25")
    return job["result"]


def run(bench: Bench) -> Iterator[Comparison]:
    command = [str(bench.binary), "serve", str(bench.index(bench.large(5))), "--no-open"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        try:
            assert server.stdout
            address = server.stdout.readline().strip()
            for word in WORDS:
                options = [{"term": word, "by": "half"}, {"query": word, "top": 25}, {"query": word}]
                start = time.perf_counter()
                with ThreadPoolExecutor() as pool:
                    profile, *_ = pool.map(partial(panel, address), ["word", "kwic", "collocates"], options)
                seconds = time.perf_counter() - start
                which = "The server's first page" if word == WORDS[0] else "The page"
                yield Comparison(f"{which} of a word, `{word}` ({profile['count']:,} hits)", seconds)
        finally:
            server.terminate()
