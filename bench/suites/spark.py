"""`burstiness` on Spark, beside Spark SQL's word count."""

from collections.abc import Iterator

from harness import Bench, Comparison


def run(bench: Bench) -> Iterator[Comparison]:
    found = bench.package(bench.large(5), bench.work / "large-5.parquet", script="on_spark.py")
    yield Comparison(
        "`lexburst.spark.burstiness` of 100 million tokens in Parquet, on two executors",
        found["seconds"]["burstiness"],
        f"{found['peer']}, only to split and count",
        found["seconds"]["word_counts"],
    )
