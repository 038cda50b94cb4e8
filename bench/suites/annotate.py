"""Tagging beside NLTK's perceptron tagger, whose time on given tokens is scaled to the whole corpus."""

from collections.abc import Iterator

from harness import Bench, Comparison


def run(bench: Bench) -> Iterator[Comparison]:
    train, test = (bench.corpora / f"ud-ewt/en_ewt-ud-{part}.conllu.gz" for part in ("train", "test"))
    nltk = bench.peer("tagging.py", train, test)
    speeches = bench.corpus("sotu")
    tokens = bench.output("annotate", speeches, "--layers", "tags").count("TokenRange=")
    size = f"{tokens / 1e6:.1f} million tokens"
    yield Comparison(
        f"`annotate --layers tags`, {size} from plain text to CoNLL-U, one thread",
        bench.time("annotate", speeches, "--layers", "tags", "--threads", 1, runs=2),
        nltk["peer"],
        nltk["seconds"]["tag"] * tokens / nltk["tokens"],
    )
    yield Comparison(f"`annotate`, all layers of {size}", bench.time("annotate", speeches, runs=2))

    sentence = bench.work / "sentence.txt"
    sentence.write_text("Mary Smith sold her old house in London.")
    yield Comparison("`annotate` of one sentence, loading all three models", bench.time("annotate", sentence))
    model = bench.work / "tagger.model"
    yield Comparison("`train tagger` on EWT", bench.time("train", "tagger", train, "-o", model, runs=1))
