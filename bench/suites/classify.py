"""20 Newsgroups, and a hundred thousand lines, learnt and predicted from raw text."""

from collections.abc import Iterator

import shapes
from harness import Bench, Comparison


def run(bench: Bench) -> Iterator[Comparison]:
    corpus = bench.corpus("20newsgroups")
    peer = bench.peer("classify.py", corpus)["seconds"]
    arguments = ("classify", corpus, "--label", "label", "--train", "split=train")
    yield Comparison(
        "`classify`", bench.time(*arguments), "scikit-learn, linear SVM", peer["vectors"] + peer["svm"]
    )
    for method in ("svm", "multinomial", "complement"):
        seconds = bench.time(*arguments, "--method", method)
        yield Comparison(
            f"`classify --method {method}`", seconds, "scikit-learn", peer["vectors"] + peer[method]
        )
    seconds = bench.time("vectors", corpus, "--format", "mtx")
    yield Comparison(
        "`vectors`, written as Matrix Market", seconds, "scikit-learn, in memory", peer["vectors"]
    )
    lines = shapes.made(bench, shapes.lines, 1)
    peer = bench.peer("classify.py", lines)["seconds"]
    seconds = bench.time("classify", lines, *arguments[2:])
    yield Comparison(
        "`classify`, one-line documents", seconds, "scikit-learn, linear SVM", peer["vectors"] + peer["svm"]
    )
