"""Real Spark, with two executor processes, beside one machine."""

import datetime
import json
import os
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pytest
from pyspark.sql import DataFrame, SparkSession

import lexburst
from lexburst import spark
from support import GAZETTE, nearly

RECORDS = [json.loads(line) for line in GAZETTE.read_text(encoding="utf-8").splitlines()]
RECORDS += [RECORDS[3] | {"id": "copy"}, RECORDS[5] | {"id": "empty", "text": None, "author": None}]
LEAST = {
    "burstiness": {},
    "describe": {},
    "events": {"alpha": 0.5},
    "freq": {},
    "keywords": {"target": "section=food"},
    "stopwords": {},
}


@pytest.fixture(scope="module")
def session(tmp_path_factory: pytest.TempPathFactory) -> Iterator[SparkSession]:
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PYSPARK_PYTHON", sys.executable)
        patch.setenv("SPARK_LOCAL_IP", "127.0.0.1")
        patch.setenv("SPARK_SCALA_VERSION", "2.13")
        settings = {
            "spark.master": "local-cluster[2,1,1024]",
            "spark.ui.enabled": "false",
            "spark.sql.shuffle.partitions": "2",
            "spark.sql.execution.arrow.maxRecordsPerBatch": "20",
            "spark.sql.warehouse.dir": str(tmp_path_factory.mktemp("warehouse")),
            "spark.scheduler.minRegisteredResourcesRatio": "1",
            # So short a run is quicker without the optimising compiler.
            "spark.driver.extraJavaOptions": "-XX:TieredStopAtLevel=1",
            "spark.executor.extraJavaOptions": "-XX:TieredStopAtLevel=1",
        }
        with SparkSession.builder.config(map=settings).getOrCreate() as started:
            yield started


def table(session: SparkSession, partitions: int) -> DataFrame:
    columns = ", ".join(f"{name} {'array<string>' if name == 'topics' else 'string'}" for name in RECORDS[0])
    return session.createDataFrame(session.sparkContext.parallelize(RECORDS, partitions), columns)


def assert_same(found: DataFrame, expected: lexburst.Result) -> None:
    assert found.columns == expected.columns
    assert len(expected) > 0
    assert [row.asDict() for row in found.collect()] == nearly(expected)


@pytest.mark.parametrize("name", LEAST)
def test_it_gives_the_answer_of_one_machine(name: str, session: SparkSession) -> None:
    found = getattr(spark, name)(table(session, 3), **LEAST[name])
    assert_same(found, lexburst.run(name, RECORDS, **LEAST[name]))


def test_neither_order_nor_empty_partitions_change_a_fit(session: SparkSession) -> None:
    found = spark.burstiness(table(session, 1).repartition(5, "section"), shares=3, top=40, stem="english")
    assert_same(found, lexburst.run("burstiness", RECORDS, top=40, stem="english"))


def test_lists_and_typed_columns_reach_the_executors(session: SparkSession) -> None:
    stop = session.createDataFrame([("the",), ("cannery",)], "term string")
    documents = table(session, 2).drop("id").withColumnsRenamed({"text": "Body", "date": "day"})
    documents = documents.withColumn("day", documents["day"].cast("date"))
    options = {"text_field": "body", "unit": "author", "alpha": 1, "ngrams": (1, 2), "top": 50}
    local = documents.toArrow()
    assert isinstance(local["day"][0].as_py(), datetime.date)
    with pytest.warns(lexburst.Note, match="left out 1 document with no `author`"):
        found = spark.events(documents, stop=["english", stop], **options)
    assert_same(found, lexburst.run("events", local, stop=["english", {"the", "cannery"}], **options))


def test_what_cannot_work_is_refused(session: SparkSession) -> None:
    documents = table(session, 2)
    for name, options in [
        ("freq", {"where": "section=food"}),
        ("burstiness", {"by": "section"}),
        ("burstiness", {"unit": "author"}),
        ("describe", {"dedupe": "text"}),
        ("freq", {"encoding": "utf-8"}),
        ("freq", {"output": "a.csv"}),
        ("keywords", {"target": "text~sea"}),
        ("events", {"method": "kleinberg"}),
    ]:
        with pytest.raises(lexburst.UsageError, match=r"cannot work|not for Spark|no effect"):
            getattr(spark, name)(documents, **options)
    with pytest.raises(lexburst.CorpusError, match=r"no document has `fod`.*food"):
        spark.keywords(documents, target="section=fod")
    with pytest.raises(lexburst.CorpusError, match="no documents"):
        spark.freq(documents.limit(0))


@pytest.mark.skipif(sys.platform != "linux", reason="finds its executor through /proc")
def test_a_killed_executor_changes_nothing(session: SparkSession, tmp_path: Path) -> None:
    marker, test_process = tmp_path / "killed", os.getpid()

    def kill_own_executor(batches: Iterator[Any]) -> Iterator[Any]:
        from pyspark import TaskContext

        for batch in batches:
            yield batch
            context = TaskContext.get()
            # By the last partition, the executor holds pieces of earlier ones, which are lost with it.
            if context and context.partitionId() == 3 and not marker.exists():
                line = [os.getpid()]
                while line[-1] != test_process:
                    line.append(int(Path(f"/proc/{line[-1]}/stat").read_text().rpartition(")")[2].split()[1]))
                executor = next(
                    one for one in line if b"ExecutorBackend" in Path(f"/proc/{one}/cmdline").read_bytes()
                )
                marker.write_text(str(executor))
                os.kill(executor, 9)

    documents = table(session, 4)
    found = spark.freq(documents.mapInArrow(kill_own_executor, documents.schema))
    assert marker.exists()
    assert_same(found, lexburst.run("freq", RECORDS))
