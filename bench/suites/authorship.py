"""Attribution of 2,500 news stories among 50 journalists."""

from collections.abc import Iterator

from harness import Bench, Comparison


def run(bench: Bench) -> Iterator[Comparison]:
    text = bench.corpus("c50")
    command = ("attribute", text, "--label", "author", "--train", "split=train")
    svm = bench.peer("authorship.py", text, "--method", "svm", "--threads", bench.threads)
    yield Comparison(
        "`attribute` on C50, from raw text, with its cross-validation",
        bench.time(*command),
        f"{svm['peer']}, an SVM on words and characters",
        sum(svm["seconds"].values()),
    )
    delta = bench.peer(
        "authorship.py", text, "--method", "delta", "--words", 1000, "--threads", bench.threads
    )
    stages = ("read", "count", "z_scores_1000", "cosine_centroid_1000")
    yield Comparison(
        "`attribute --method cosine`, the same",
        bench.time(*command, "--method", "cosine"),
        f"{delta['peer']}, cosine Delta",
        sum(delta["seconds"][stage] for stage in stages),
    )
