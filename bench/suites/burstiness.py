"""The gap model: for each term, and from raw text to the whole table."""

from collections.abc import Iterator

from harness import Bench, Comparison


def run(bench: Bench) -> Iterator[Comparison]:
    yield Comparison("`burstiness` of the example", bench.time("burstiness", bench.example, runs=20))

    brown = bench.corpus("brown")
    yield Comparison(
        "`burstiness --min-count 1` of Brown, from its file",
        bench.time("burstiness", brown, "--min-count", 1),
    )
    plain = ("burstiness", bench.index(brown))
    yield Comparison(
        "`burstiness --by genre` of Brown, from its index",
        bench.time(*plain, "--by", "genre"),
        "the same without `--by`",
        bench.time(*plain),
    )
    yield Comparison(
        "`bursts` of Brown, from its index",
        bench.time("bursts", bench.index(brown)),
        "`burstiness`",
        bench.time(*plain),
    )
    command = (*plain, "--threads", 1)
    a_term = bench.time(*command) / (bench.output(*command).count("\n") - 1)
    job = "A term of Brown seen 5 times or more, one thread"
    scipy = bench.peer("gap_model.py", brown, "--peer", "scipy", "--sample", 500)
    yield Comparison(job, a_term, "SciPy, point estimate", scipy["seconds"]["fit"] / scipy["fitted"])
    build = bench.peers / "stan-build"
    stan = bench.peer("gap_model.py", brown, "--peer", "stan", "--sample", 20, "--build-dir", build)
    yield Comparison(job, a_term, "Stan, posterior", stan["seconds"]["fit"] / stan["fitted"])

    simulated = bench.work / "simulated.jsonl"
    size = ("--tokens", 114_000_000, "--documents", 243_000, "--types", 350_000)
    bench.output("simulate", *size, "-o", simulated)
    tantivy = bench.peer("count.py", simulated, "--peer", "tantivy", "--threads", bench.threads)
    yield Comparison(
        "`burstiness --min-count 1` of 114 million simulated tokens, from JSON Lines",
        bench.time("burstiness", simulated, "--min-count", 1),
        f"{tantivy['peer']}, only to index",
        tantivy["seconds"]["positional_index"],
    )
