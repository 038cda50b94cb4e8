"""The report, beside the commands whose results it holds."""

from collections.abc import Iterator

from harness import Bench, Comparison


def run(bench: Bench) -> Iterator[Comparison]:
    brown = bench.index(bench.corpus("brown"))
    figure = ("--plot", bench.work / "figure.svg")
    burstiest = bench.output("burstiness", brown, "--top", 25).splitlines()[1:]
    parts = [
        ("describe", *figure),
        ("burstiness", *figure),
        ("bursts", *(f"--term={row.split()[0]}" for row in burstiest)),
        ("homogeneity", *figure),
        ("describe", "--by", "genre"),
        ("keywords", "--by", "genre"),
    ]
    yield Comparison(
        "`report` from an index of Brown",
        bench.time("report", brown, "-o", bench.work / "report.html"),
        "Its analyses, one by one",
        sum(bench.time(command, brown, *options) for command, *options in parts),
    )
