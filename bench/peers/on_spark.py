"""Time `lexburst.spark.burstiness` beside a word count in Spark SQL, in one application of two executors."""

import json
import os
import sys
import time
import warnings
from pathlib import Path
from typing import Any

import pyarrow
import pyarrow.parquet
import pyspark
from pyspark.sql import DataFrame, SparkSession, functions

import lexburst
from lexburst import spark


def word_counts(documents: DataFrame) -> DataFrame:
    words = functions.explode(functions.split(functions.lower("text"), r"[^\p{L}\p{N}']+")).alias("term")
    return documents.select(words).groupBy("term").count()


def main(source: Path, folder: Path) -> None:
    if not folder.exists():
        with source.open(encoding="utf-8") as lines:
            table = pyarrow.table({"text": [json.loads(line)["text"] for line in lines]})
        rows = len(table) // 4 + 1
        pyarrow.parquet.write_to_dataset(table, folder, max_rows_per_file=rows, row_group_size=rows // 8)
    os.environ |= {
        "PYSPARK_PYTHON": sys.executable,
        "SPARK_LOCAL_IP": "127.0.0.1",
        "SPARK_SCALA_VERSION": "2.13",
    }
    settings: dict[str, Any] = {
        "spark.master": "local-cluster[2,1,4096]",
        "spark.executor.memory": "4g",
        "spark.ui.enabled": "false",
        "spark.ui.showConsoleProgress": "false",
        "spark.scheduler.minRegisteredResourcesRatio": "1",
    }
    warnings.simplefilter("ignore", lexburst.Note)
    seconds = {}
    with SparkSession.builder.config(map=settings).getOrCreate() as session:
        documents = session.read.parquet(str(folder))
        for job in (word_counts, spark.burstiness):
            # The first run, on a few documents, starts the workers and compiles the code.
            for some in (documents.sample(fraction=0.002, seed=1), documents):
                start = time.perf_counter()
                job(some).write.format("noop").mode("overwrite").save()
                seconds[job.__name__] = time.perf_counter() - start
    print(json.dumps({"peer": f"Spark SQL {pyspark.__version__}", "seconds": seconds}))


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
