"""Time and memory as tokens, documents and types grow. Memory is read from Linux's /proc."""

import os
import shutil
import subprocess
import time
from collections.abc import Iterator
from pathlib import Path

from harness import Argument, Bench, Comparison

# Tokens, documents and types: a base, and then more of each in turn.
SHAPES = [("8M", "16k", "80k"), ("32M", "16k", "80k"), ("8M", "160k", "80k"), ("8M", "16k", "800k")]
COMMANDS = [
    "describe",
    "freq",
    "burstiness --min-count 1",
    "stopwords",
    "keywords --target half=a",
    "events --date date",
    "kwic --query {word} --top 100",
    "collocates --query {word}",
    "search --query {word}",
    "homogeneity",
    "vectors --min-docs 1000",
]


def run(bench: Bench) -> Iterator[Comparison]:
    text, index = bench.work / "scale.jsonl", bench.work / "scale.lxb"
    for tokens, documents, types in SHAPES:
        shape = f"{tokens} tokens, {documents} documents, {types} types"
        simulate(bench, text, "--tokens", tokens, "--documents", documents, "--types", types)
        yield measure(bench, f"`index`, {shape}", "index", text, "-o", index)
        word = bench.output("freq", index, "--top", 100).splitlines()[-1].split("\t")[0]
        for command in COMMANDS:
            name, *options = command.format(word=word).split()
            yield measure(bench, f"`{name}`, {shape}", name, index, *options)
    for memory in ("2G", "200M"):
        job = f"`freq --ngrams 1-2 --memory {memory}`, {shape}"
        yield measure(bench, job, "freq", index, "--ngrams", "1-2", "--memory", memory)
    text.unlink()
    index.unlink()
    if os.environ.get("LEXBURST_BILLION"):
        yield from billion(bench)


def billion(bench: Bench) -> Iterator[Comparison]:
    """Takes minutes and 15 GB of disk. The two texts are kept for the next run."""
    index, totals = bench.work / "billion.lxb", []
    for tokens, types in (("100M", "1M"), ("1G", "10M")):
        text, shape = bench.work / f"simulated-{tokens}.jsonl", f"{tokens} tokens, {types} types"
        if not text.exists():
            partial = text.with_suffix(".partial.jsonl")
            bench.output("simulate", "--tokens", tokens, "--types", types, "-o", partial)
            partial.with_suffix(".truth.tsv").unlink()
            partial.rename(text)
        steps = [
            measure(bench, f"`index`, {shape}", "index", text, "-o", index),
            measure(bench, f"`burstiness --min-count 1`, {shape}", "burstiness", index, "--min-count", 1),
        ]
        yield from steps
        totals.append(sum(step.seconds for step in steps))
    shutil.rmtree(index)
    yield Comparison("Both steps, 100M tokens", totals[0], "both steps, 1G tokens", totals[1])


def simulate(bench: Bench, path: Path, *size: str) -> None:
    """A simulated corpus whose documents have a `date` and are in `half` a or b."""
    with path.open("w") as out:
        for number, line in enumerate(bench.output("simulate", *size).splitlines()):
            date = f"{2000 + number // 12 % 10}-{1 + number % 12:02}"
            out.write(f'{{"half": "{"ab"[number % 2]}", "date": "{date}", {line[1:]}\n')


def measure(bench: Bench, job: str, *arguments: Argument) -> Comparison:
    """One run, named with the most heap (anonymous memory) that it was seen to hold."""
    command = [str(part) for part in (bench.binary, *arguments)]
    start, peak = time.perf_counter(), 0
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE) as child:
        while child.poll() is None:
            status = Path(f"/proc/{child.pid}/status").read_text().splitlines()
            peak = max([peak, *(int(line.split()[1]) for line in status if line.startswith("RssAnon:"))])
            time.sleep(0.003)
        seconds = time.perf_counter() - start
        if child.returncode != 0:
            raise SystemExit(f"{' '.join(command)}\n{child.communicate()[1].decode()}")
    return Comparison(f"{job} ({peak * 1024 / 1e6:,.0f} MB)", seconds)
