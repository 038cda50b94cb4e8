"""Prints the classification page's tables: each method beside scikit-learn, and each use of burstiness."""

import csv
import functools
import io
import json
from pathlib import Path

import numpy as np
import scipy.io
import zstandard
from scipy.stats import binomtest
from sklearn.naive_bayes import BernoulliNB, ComplementNB, MultinomialNB
from sklearn.svm import LinearSVC

from harness import Bench

SPLIT = ("--train", "split=train")
METHODS = ["combined", "svm", "complement", "multinomial", "bernoulli", "dcm", "gap"]
PEERS = {
    "svm": ("log-tfidf", LinearSVC(dual=True, random_state=0)),
    "complement": ("log-tfidf", ComplementNB(alpha=0.1)),
    "multinomial": ("count", MultinomialNB(alpha=0.01)),
    "bernoulli": ("count", BernoulliNB(alpha=0.01)),
}
RIVALS = [
    ("dcm", "multinomial"),
    ("gap", "multinomial"),
    ("gap", "dcm"),
    ("svm --weight gap", "svm"),
    ("svm --weight gap-ratio", "svm"),
    ("svm --weight gap --idf smooth", "svm"),
    *(
        (f"svm --features 1000 --select {name}", "svm --features 1000 --select gain")
        for name in ("burstiness", "df", "chi2", "use")
    ),
]

bench = Bench()


def single_topics() -> Path:
    """The stories of Reuters' ModApte split that have exactly one topic."""
    path = bench.work / "reuters-single.jsonl"
    with zstandard.open(bench.corpus("reuters21578"), "rt", encoding="utf-8") as lines:
        stories = [s for s in map(json.loads, lines) if len(s["topics"]) == 1 and s["split"] != "unused"]
    path.write_text(
        "".join(json.dumps({**s, "label": s["topics"][0]}) + "\n" for s in stories), encoding="utf-8"
    )
    return path


def table(text: str) -> list[dict[str, str]]:
    return list(csv.DictReader(io.StringIO(text), delimiter="\t"))


@functools.cache
def right(corpus: Path, method: str) -> list[bool]:
    """Whether each test document is classified rightly."""
    options = ("--label", "label", "--show", "label", "--method", *method.split())
    return [
        row["predicted"] == row["label"] for row in table(bench.output("classify", corpus, *SPLIT, *options))
    ]


def peer_accuracy(corpus: Path, method: str) -> str:
    """scikit-learn's, on the matrix that `vectors` makes."""
    if method not in PEERS:
        return ""
    (weight, model), matrix, docs = PEERS[method], bench.work / "matrix.mtx", bench.work / "docs.tsv"
    files = ("-o", matrix, "--save-docs", docs, "--show", "label,split")
    bench.output("vectors", corpus, *SPLIT, "--weight", weight, *files)
    rows, described = scipy.io.mmread(matrix).tocsr(), table(docs.read_text(encoding="utf-8"))
    labels, train = (
        np.array([d["label"] for d in described]),
        np.array([d["split"] == "train" for d in described]),
    )
    return f"{model.fit(rows[train], labels[train]).score(rows[~train], labels[~train]):.4f}"


def paired(corpus: Path, method: str, rival: str) -> str:
    """Both accuracies, and the p-value of McNemar's exact test."""
    ours, theirs = np.array(right(corpus, method)), np.array(right(corpus, rival))
    p = binomtest(int((ours & ~theirs).sum()), max(1, int((ours != theirs).sum()))).pvalue
    return f"{ours.mean():.3f} | {theirs.mean():.3f} | {'< 0.001' if p < 0.001 else f'{p:.3f}'}"


def main() -> None:
    corpora = [bench.index(bench.corpus("20newsgroups")), bench.index(single_topics())]
    print("| Method | 20 Newsgroups | scikit-learn | Reuters | scikit-learn |\n" + "| --- " * 5 + "|")
    for method in METHODS:
        cells = (
            f"{np.mean(right(corpus, method)):.4f} | {peer_accuracy(corpus, method)}" for corpus in corpora
        )
        print(f"| `{method}` | {' | '.join(cells)} |", flush=True)
    print("\n| Method | Rival | 20 Newsgroups | Rival | p | Reuters | Rival | p |\n" + "| --- " * 8 + "|")
    for method, rival in RIVALS:
        print(
            f"| `{method}` | `{rival}` | {' | '.join(paired(c, method, rival) for c in corpora)} |",
            flush=True,
        )


if __name__ == "__main__":
    main()
