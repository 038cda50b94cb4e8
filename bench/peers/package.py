"""Time the Python package.

Give `import`, `corpus FILE COMMAND`, `run FILE COMMAND`, `once FILE COMMAND OPTIONS` or `vectorizer FILE`.
"""

import sys
import time
import warnings
from collections.abc import Callable
from functools import partial
from typing import Any


def least(work: Callable[[], object], runs: int = 3) -> float:
    times = []
    for _ in range(runs):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


def vectorizers(path: str) -> dict[str, Any]:
    import json

    import sklearn
    import zstandard
    from sklearn.feature_extraction.text import TfidfVectorizer

    import lexburst

    with zstandard.open(path, "rt", encoding="utf-8") as lines:
        texts = [json.loads(line)["text"] for line in lines]
    found: dict[str, Any] = {"peer": f"scikit-learn {sklearn.__version__}"}
    both = (lexburst.Vectorizer(), 5), (TfidfVectorizer(), 2)
    for stage in ("fit_transform", "transform"):
        found[stage] = [least(partial(getattr(one, stage), texts), runs) for one, runs in both]
    return found


def main(way: str, *arguments: str) -> dict[str, Any]:
    importing = least(lambda: __import__("lexburst"), runs=1)
    import lexburst

    warnings.simplefilter("ignore", lexburst.Note)
    if way == "import":
        return {"seconds": importing}
    if way == "vectorizer":
        return vectorizers(*arguments)
    path, name, *options = arguments
    if way == "once":
        keywords = __import__("json").loads(*options)
        return {"seconds": least(lambda: getattr(lexburst.Corpus(path), name)(**keywords), runs=1)}
    if way == "run":
        return {"seconds": least(lambda: lexburst.run(name, path))}
    return {"seconds": least(lambda: getattr(lexburst.Corpus(path), name)())}


if __name__ == "__main__":
    result = main(*sys.argv[1:])
    print(__import__("json").dumps(result))
