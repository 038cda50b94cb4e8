"""The Python package beside the command line, and its vectorizer beside scikit-learn's."""

from collections.abc import Iterator

from harness import Bench, Comparison


def run(bench: Bench) -> Iterator[Comparison]:
    yield Comparison("`import lexburst`", min(bench.package("import")["seconds"] for _ in range(5)))

    text = bench.large(1)
    for name, source, way in (
        ("burstiness", bench.index(text), "corpus"),
        ("burstiness", text, "corpus"),
        ("describe", text, "corpus"),
        ("describe", text, "run"),
    ):
        call = f"Corpus(…).{name}()" if way == "corpus" else f'run("{name}", …)'
        origin = "text" if source == text else "index"
        yield Comparison(
            f"`{call}` in Python, from the {origin} of 20 million tokens",
            bench.package(way, source, name)["seconds"],
            "the command line",
            bench.time(name, source),
        )

    found = bench.package("vectorizer", bench.corpus("20newsgroups"))
    for stage in ("fit_transform", "transform"):
        ours, theirs = found[stage]
        yield Comparison(f"`Vectorizer().{stage}` of 20 Newsgroups", ours, found["peer"], theirs)
