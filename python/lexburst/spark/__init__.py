"""Analyses of a Spark DataFrame, with the answers that one machine gives.

    from lexburst import spark

    spark.burstiness(session.read.parquet("pages"), min_count=100).show()

Each function takes the keywords of the `Corpus` method of its name, and `text_field`, `id_field` and
`tokenizer`. One that cannot work on a corpus in parts raises `UsageError`. `shares` is the number of tasks
that the vocabulary is divided among. The work is done at once, and its rows are cached.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from lexburst._errors import require

require("pyspark", "pyspark")
require("pyarrow", "pyarrow")

from lexburst.spark._driver import run  # noqa: E402

if TYPE_CHECKING:
    from pyspark.sql import DataFrame

__all__ = ["burstiness", "describe", "events", "freq", "keywords", "stopwords"]


def burstiness(documents: DataFrame, *, shares: int | None = None, **options: Any) -> DataFrame:
    """Measure how much each word comes in bursts, as `Corpus.burstiness` does."""
    return run("burstiness", documents, shares, options)


def freq(documents: DataFrame, *, shares: int | None = None, **options: Any) -> DataFrame:
    """List the words by frequency, with how evenly each is spread, as `Corpus.freq` does."""
    return run("freq", documents, shares, options)


def stopwords(documents: DataFrame, *, shares: int | None = None, **options: Any) -> DataFrame:
    """Make a stop list for the corpus, as `Corpus.stopwords` does."""
    return run("stopwords", documents, shares, options)


def describe(documents: DataFrame, *, shares: int | None = None, **options: Any) -> DataFrame:
    """Sum up the corpus, as `Corpus.describe` does."""
    return run("describe", documents, shares, options)


def keywords(documents: DataFrame, *, shares: int | None = None, **options: Any) -> DataFrame:
    """Find the words that set the `target` documents apart, as `Corpus.keywords` does."""
    return run("keywords", documents, shares, options)


def events(documents: DataFrame, *, shares: int | None = None, **options: Any) -> DataFrame:
    """Find the dates on which words burst, as `Corpus.events` does."""
    return run("events", documents, shares, options)
