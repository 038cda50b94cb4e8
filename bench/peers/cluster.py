"""Cluster 20 Newsgroups on tf-idf with scikit-learn: one k-means++ run, with and without SVD, and linkage."""

import json
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
import zstandard
from sklearn.cluster import AgglomerativeClustering, KMeans
from sklearn.decomposition import TruncatedSVD
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics.pairwise import cosine_distances
from sklearn.preprocessing import normalize

CLUSTERS = 20
seconds: dict[str, float] = {}


@contextmanager
def stage(name: str) -> Iterator[None]:
    start = time.perf_counter()
    yield
    seconds[name] = time.perf_counter() - start


def vectors(texts: list[str]) -> Any:
    tfidf = TfidfVectorizer(sublinear_tf=True, stop_words="english", min_df=5, max_df=0.5, dtype=np.float32)
    return tfidf.fit_transform(texts)


def main() -> None:
    with stage("read"), zstandard.open(sys.argv[1], "rt", encoding="utf-8") as lines:
        records = [json.loads(line) for line in lines]
    with stage("tfidf"):
        matrix = vectors([record["text"] for record in records])
    with stage("kmeans"):
        KMeans(CLUSTERS, n_init=1, random_state=0).fit(matrix)
    with stage("svd_kmeans"):
        reduced = normalize(TruncatedSVD(100, random_state=0).fit_transform(matrix))
        KMeans(CLUSTERS, n_init=1, random_state=0).fit(reduced)
    with stage("average"):
        distances = cosine_distances(vectors([r["text"] for r in records if r["split"] == "test"]))
        AgglomerativeClustering(CLUSTERS, metric="precomputed", linkage="average").fit(distances)
    print(json.dumps({"peer": "scikit-learn", "seconds": seconds}))


if __name__ == "__main__":
    main()
