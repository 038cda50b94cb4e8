"""Answer queries, one a line, with the ten best documents of a JSON Lines corpus, stemmed and stopped.

The peer's index is built once, kept in a folder, and loaded and warmed before the clock starts.
"""

import argparse
import json
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

Search = Callable[[list[str], int], None]


def texts(corpus: Path) -> list[str]:
    with corpus.open(encoding="utf-8") as lines:
        return [json.loads(line)["text"] for line in lines]


def load_bm25s(corpus: Path, folder: Path) -> Search:
    import bm25s
    import Stemmer

    stemmer = Stemmer.Stemmer("english")
    tokenize = partial(bm25s.tokenize, stopwords="en_plus", stemmer=stemmer, show_progress=False)
    if not (folder / "done").exists():
        documents = texts(corpus)
        places = {text: place for place, text in enumerate(dict.fromkeys(documents))}
        ids, vocabulary = tokenize(list(places))
        built = bm25s.BM25()
        built.index(([ids[places[text]] for text in documents], vocabulary), show_progress=False)
        built.save(folder)
    index = bm25s.BM25.load(folder)

    def search(queries: list[str], threads: int) -> None:
        tokens = tokenize(queries, return_ids=False)
        index.retrieve(tokens, k=10, n_threads=threads if threads > 1 else 0, show_progress=False)

    return search


def load_tantivy(corpus: Path, folder: Path) -> Search:
    import tantivy
    from bm25s.stopwords import STOPWORDS_EN_PLUS

    builder = tantivy.SchemaBuilder()
    builder.add_text_field("text", stored=False, tokenizer_name="english", index_option="freq")
    schema = builder.build()
    analyzer = (
        tantivy.TextAnalyzerBuilder(tantivy.Tokenizer.simple())
        .filter(tantivy.Filter.lowercase())
        .filter(tantivy.Filter.custom_stopword(list(STOPWORDS_EN_PLUS)))
        .filter(tantivy.Filter.stemmer("english"))
        .build()
    )
    index = tantivy.Index(schema, path=str(folder), reuse=(folder / "done").exists())
    index.register_tokenizer("english", analyzer)
    if not (folder / "done").exists():
        writer = index.writer(heap_size=2_000_000_000, num_threads=2)
        for text in texts(corpus):
            writer.add_document(tantivy.Document(text=text))
        writer.commit()
        writer.wait_merging_threads()
    index.reload()
    searcher = index.searcher()

    def answer(queries: list[str]) -> None:
        for query in queries:
            # Without a count of the matches, tantivy may skip whole blocks of documents.
            searcher.search(index.parse_query(query, ["text"]), 10, count=False)

    def search(queries: list[str], threads: int) -> None:
        with ThreadPoolExecutor(threads) as pool:
            list(pool.map(answer, [queries[start::threads] for start in range(threads)]))

    return search


PEERS = {"bm25s": load_bm25s, "tantivy": load_tantivy}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("folder", type=Path)
    parser.add_argument("queries", type=Path, nargs="+")
    parser.add_argument("--peer", choices=PEERS, required=True)
    parser.add_argument("--sample", type=int, default=1000, help="time so many queries of a file, and scale")
    parser.add_argument("--threads", type=int, default=2)
    args = parser.parse_args()
    args.folder.mkdir(exist_ok=True)
    search = PEERS[args.peer](args.corpus, args.folder)
    (args.folder / "done").touch()
    seconds = {}
    for path in args.queries:
        queries = path.read_text(encoding="utf-8").splitlines()
        sample, times = queries[: args.sample], []
        for threads in (1, 1, args.threads):
            start = time.perf_counter()
            search(sample, threads)
            times.append(time.perf_counter() - start)
        seconds[path.stem] = min(times) * len(queries) / len(sample)
    print(json.dumps({"peer": args.peer, "seconds": seconds}))


if __name__ == "__main__":
    main()
