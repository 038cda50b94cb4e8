"""20 Newsgroups in 20 clusters, from raw text."""

from collections.abc import Iterator

from harness import Bench, Comparison


def run(bench: Bench) -> Iterator[Comparison]:
    corpus = bench.corpus("20newsgroups")
    peer = bench.peer("cluster.py", corpus)["seconds"]
    arguments = ("cluster", corpus, "--clusters", 20)
    vectors = peer["read"] + peer["tfidf"]
    yield Comparison(
        "`cluster`", bench.time(*arguments), "scikit-learn, SVD and k-means", vectors + peer["svd_kmeans"]
    )
    seconds = bench.time(*arguments, "--method", "kmeans")
    yield Comparison("`cluster --method kmeans`", seconds, "scikit-learn, k-means", vectors + peer["kmeans"])
    seconds = bench.time(*arguments, "--method", "average", "--where", "split=test")
    yield Comparison("`cluster --method average`, 7,532 posts", seconds, "scikit-learn", peer["average"])
