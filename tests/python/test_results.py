"""Results, their files, notes and errors."""

import json
import pickle
from pathlib import Path

import pyarrow as pa
import pytest
import scipy.io

import lexburst
from support import GAZETTE, program


def test_a_result_goes_to_arrow_without_a_copy(gazette: lexburst.Corpus) -> None:
    result = gazette.burstiness(min_count=20)
    first, second = result.to_arrow(), pa.table(result)
    assert first.to_pylist() == list(result) == result.to_polars().to_dicts()
    assert first["count"].chunk(0).buffers()[1].address == second["count"].chunk(0).buffers()[1].address
    assert json.loads(first.schema.metadata[b"lexburst"]) == result.settings
    assert result.settings["min_count"] == 20


@pytest.mark.parametrize("ending", ["csv", "tsv", "jsonl", "mtx"])
def test_files_are_those_of_the_program(ending: str, gazette: lexburst.Corpus, tmp_path: Path) -> None:
    paths = [tmp_path / f"{name}.{ending}" for name in ("program", "keyword", "method")]
    program("vectors", GAZETTE, "--top", 2, "-o", paths[0])
    gazette.vectors(top=2, output=paths[1])
    gazette.vectors(top=2).save(paths[2])
    assert paths[0].read_bytes() == paths[1].read_bytes() == paths[2].read_bytes()


def test_a_matrix_is_that_of_the_file(gazette: lexburst.Corpus, tmp_path: Path) -> None:
    program(
        "vectors", GAZETTE, "--weight", "bm25", "-o", tmp_path / "a.mtx", "--save-terms", tmp_path / "a.tsv"
    )
    result = gazette.vectors(weight="bm25")
    assert (result.to_scipy() != scipy.io.mmread(tmp_path / "a.mtx")).nnz == 0
    assert result.product("save_terms") == (tmp_path / "a.tsv").read_bytes()
    row = next(iter(result))
    assert result.to_scipy()[result.docs.index(row["doc"]), result.terms.index(row["term"])] == row["weight"]
    assert lexburst.Corpus(texts=["a", "", "a"]).vectors(weight="count").to_scipy().toarray().tolist() == [
        [1],
        [0],
        [1],
    ]


def test_a_figure_is_drawn_at_once_or_when_it_is_wanted(gazette: lexburst.Corpus, tmp_path: Path) -> None:
    program("freq", GAZETTE, "--plot", tmp_path / "program.svg")
    gazette.freq(plot=tmp_path / "keyword.svg")
    gazette.freq().figure.save(tmp_path / "later.svg")
    assert len({path.read_bytes() for path in tmp_path.iterdir()}) == 1
    assert "<img" in gazette.freq(plot=True)._repr_html_()
    assert gazette.freq().figure.to_png().startswith(b"\x89PNG")
    with pytest.raises(lexburst.UsageError, match="no figure"):
        gazette.vectors().figure.to_svg()


def test_markup_shows_as_text() -> None:
    corpus = lexburst.Corpus(
        {"text": ["<b>x</b> sea <script>"] * 2, "<i>": ["<u>", "&lt;"]}, tokenizer="whitespace"
    )
    for html in (corpus.kwic("sea", show="<i>")._repr_html_(), corpus.freq(plot=True).figure._repr_svg_()):
        assert "&lt;script" in html
        assert not any(tag in html for tag in ("<b>", "<script", "<i>", "<u>"))
    assert "<script>" not in corpus.report()._repr_html_()


def test_results_never_replace_the_corpus(tmp_path: Path) -> None:
    (tmp_path / "a.csv").write_text("text\nsea\n")
    corpus = lexburst.Corpus(tmp_path / "a.csv")
    with pytest.raises(lexburst.UsageError, match="is an input"):
        corpus.freq(output=tmp_path / "a.csv")
    with pytest.raises(lexburst.UsageError, match="is an input"):
        corpus.freq().save(tmp_path / "a.csv")
    assert (tmp_path / "a.csv").read_text() == "text\nsea\n"


def test_notes_are_warnings_from_the_callers_line(gazette: lexburst.Corpus) -> None:
    with pytest.warns(lexburst.Note, match="a lower `min_count`") as caught:
        result = gazette.freq(min_count=10**6)
    assert caught[0].filename == __file__
    assert result.notes == [str(caught[0].message)]
    assert result.to_pandas().shape == (0, len(result.columns))


def test_errors_have_types_and_name_keywords(gazette: lexburst.Corpus, tmp_path: Path) -> None:
    (tmp_path / "a.jsonl").write_text('{"text": "a"}\n{"text\n')
    for kind, words, call in [
        (lexburst.UsageError, "try min_count", lambda: gazette.freq(min_cont=2)),
        (lexburst.UsageError, "give it to Corpus", lambda: gazette.freq(text_field="title")),
        (lexburst.UsageError, "for `top`: ", lambda: gazette.freq(top=-1)),
        (lexburst.UsageError, "one value", lambda: gazette.freq(by=["a", "b"])),
        (lexburst.UsageError, "query", lambda: gazette.kwic()),
        (lexburst.UsageError, "no corpus", lambda: lexburst.Corpus()),
        (lexburst.UsageError, "list of strings", lambda: lexburst.Corpus(texts="one text")),
        (lexburst.CorpusError, "section", lambda: gazette.freq(where="sectoin=food")),
        (lexburst.InputError, "line 2.*`skip_bad`", lambda: lexburst.Corpus(tmp_path / "a.jsonl")),
        (lexburst.InputError, "`text_field`", lambda: lexburst.Corpus({"a": ["w x y z"], "b": ["w x y z"]})),
        (FileNotFoundError, "absent.csv", lambda: lexburst.Corpus("absent.csv")),
        (FileNotFoundError, "texts=", lambda: lexburst.Corpus(["It was a dark night"])),
        (lexburst.FileError, "not an index", lambda: lexburst.index(GAZETTE, output=tmp_path / "a.jsonl")),
    ]:
        with pytest.raises(kind, match=words) as caught:
            call()
        assert isinstance(caught.value, lexburst.Error)
        assert str(pickle.loads(pickle.dumps(caught.value))) == str(caught.value)


def test_index_simulate_and_report_are_those_of_the_program(gazette: lexburst.Corpus, tmp_path: Path) -> None:
    program("index", GAZETTE, "-o", tmp_path / "program.lxb")
    assert len(gazette.index(tmp_path / "python.lxb")) == 85
    assert (tmp_path / "python.lxb").read_bytes() == (tmp_path / "program.lxb").read_bytes()

    program(
        "simulate", "--tokens", "20k", "--seed", 3, "-o", tmp_path / "a.jsonl", "--truth", tmp_path / "a.csv"
    )
    made = lexburst.simulate(tokens=20_000, seed=3)
    made.truth.save(tmp_path / "b.csv")
    assert Path(made.path).read_bytes() == (tmp_path / "a.jsonl").read_bytes()
    assert (tmp_path / "a.csv").read_bytes() == (tmp_path / "b.csv").read_bytes()
    assert made.corpus.tokens == 20_000

    gazette.report(tmp_path / "a.html", by="section")
    assert (tmp_path / "a.html").read_bytes() == program("report", GAZETTE, "--by", "section", "-o", "-")


@pytest.mark.parametrize(("name", "file"), [("annotate", "a.conllu"), ("vectors", "a.mtx")])
def test_a_call_that_writes_its_own_format_still_has_its_table(
    gazette: lexburst.Corpus, tmp_path: Path, name: str, file: str
) -> None:
    call = getattr(gazette, name)
    written = call(output=tmp_path / file)
    written.save(tmp_path / "a.tsv")
    assert (tmp_path / "a.tsv").read_bytes() == program(name, GAZETTE, "--format", "tsv")
    assert len(written) > 0
    assert written.to_arrow().equals(call().to_arrow())


def test_what_one_call_learns_another_can_use(gazette: lexburst.Corpus, tmp_path: Path) -> None:
    learnt = gazette.classify(label="section", train="date<1994-10-14", save_model=tmp_path / "a.model")
    new = lexburst.Corpus(texts=["Fry the mackerel in butter."])
    assert list(new.classify(model=learnt)) == list(new.classify(model=tmp_path / "a.model"))

    annotated = new.annotate()
    annotated.save(tmp_path / "a.conllu")
    tagger = lexburst.run("train", tmp_path / "a.conllu", task="tagger")
    assert new.annotate(tagger=tagger)["upos"] == annotated["upos"] != []
