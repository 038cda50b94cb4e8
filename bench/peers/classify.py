"""Classify with scikit-learn on sublinear tf-idf; records need `label` and `split` (train or test)."""

import json
import sys
import time

import numpy as np
import zstandard
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.naive_bayes import ComplementNB, MultinomialNB
from sklearn.svm import LinearSVC

MODELS = {"multinomial": MultinomialNB(alpha=0.01), "complement": ComplementNB(alpha=0.3), "svm": LinearSVC()}


def main() -> None:
    start = time.perf_counter()
    read = zstandard.open if sys.argv[1].endswith(".zst") else open
    with read(sys.argv[1], "rt", encoding="utf-8") as lines:
        records = [json.loads(line) for line in lines]
    texts, labels, splits = (
        np.array([r[name] for r in records], object) for name in ("text", "label", "split")
    )
    train, tfidf = splits == "train", TfidfVectorizer(sublinear_tf=True)
    known, unknown = tfidf.fit_transform(texts[train]), tfidf.transform(texts[~train])
    seconds, accuracy = {"vectors": time.perf_counter() - start}, {}
    for name, model in MODELS.items():
        start = time.perf_counter()
        accuracy[name] = model.fit(known, labels[train]).score(unknown, labels[~train])
        seconds[name] = time.perf_counter() - start
    print(json.dumps({"peer": "scikit-learn", "seconds": seconds, "accuracy": accuracy}))


if __name__ == "__main__":
    main()
