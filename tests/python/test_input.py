"""Tables in memory read as the same records in a file do."""

import datetime
import decimal
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import lexburst
from support import GAZETTE, python

Records = list[dict[str, Any]]


def answers(corpus: lexburst.Corpus) -> list[Records]:
    lines = corpus.kwic("gull*", show=["date", "section", "topics"], where="date>=1994-09-09")
    return [list(lines), list(corpus.freq(where="topics=cannery", by="author", top=3))]


def typed_pandas(records: Records) -> pd.DataFrame:
    frame = pd.DataFrame(records).astype({"section": "category"}).set_index("id")
    return frame.assign(date=pd.to_datetime(frame["date"]).dt.date)


def mixed_pandas(records: Records) -> pd.DataFrame:
    return pd.DataFrame(records).assign(odd=[1, "a", None, 2.5, b"x"] * 17)


def typed_polars(records: Records) -> pl.DataFrame:
    return pl.DataFrame(records).with_columns(
        pl.col("date").str.to_date(), pl.col("section").cast(pl.Categorical)
    )


def stream(records: Records) -> pa.RecordBatchReader:
    table = pa.Table.from_pylist(records)
    return pa.RecordBatchReader.from_batches(table.schema, iter(table.to_batches(7)))


def columns(records: Records) -> dict[str, list[Any]]:
    return {name: [record[name] for record in records] for name in records[0]}


def halves(records: Records) -> list[Any]:
    return [
        pa.Table.from_pylist(records).slice(0, 40),
        lexburst.Corpus(pa.Table.from_pylist(records).slice(40)),
    ]


@pytest.mark.parametrize(
    "make", [list, iter, columns, pd.DataFrame, typed_pandas, mixed_pandas, typed_polars, stream, halves]
)
def test_a_table_reads_as_its_file(
    make: Callable[[Records], Any], records: Records, gazette: lexburst.Corpus
) -> None:
    assert answers(lexburst.Corpus(make(records))) == answers(gazette)


@pytest.mark.parametrize(
    "make", [list, iter, tuple, pd.Series, pl.Series, pa.array, lambda x: pd.array(x).to_numpy()]
)
def test_texts_are_known_by_their_places(make: Callable[[list[str | None]], Any]) -> None:
    corpus = lexburst.Corpus(texts=make(["a b", None, "été b"]))
    assert (len(corpus), corpus.tokens) == (3, 4)
    assert corpus.kwic("b")["doc"] == ["0", "2"]


def test_a_filtered_frame_keeps_its_labels() -> None:
    frame = pd.DataFrame({"body": ["the sea is wide", "no", "by the sea we sat"]})
    assert lexburst.Corpus(frame.iloc[1:]).kwic("sea")["doc"] == ["2"]


@pytest.mark.parametrize(
    ("cells", "spelled"),
    [
        (pa.array(["x"], pa.string_view()), "x"),
        (pa.array([b"x"], pa.large_binary()), "x"),
        (pa.array([1990.0]), "1990"),
        (pa.array([decimal.Decimal("1.5")], pa.decimal32(3, 1)), "1.5"),
        (pa.array([datetime.date(2020, 3, 4)], pa.date64()), "2020-03-04"),
        (pa.array([datetime.timedelta(seconds=1.5)]), "1.5"),
        (pa.array([["x"]], pa.list_view(pa.string())), "x"),
        (pa.array([["y"], ["x"]], pa.list_(pa.string(), 1)).slice(1), "x"),
        (pa.RunEndEncodedArray.from_arrays([1, 2], ["y", "x"]).slice(1), "x"),
    ],
)
def test_every_arrow_type_is_a_field(cells: pa.Array, spelled: str) -> None:
    corpus = lexburst.Corpus(pa.table({"text": ["sea"], "field": cells}))
    assert str(corpus.kwic("sea", show="field")["field"][0]) == spelled


def test_a_moment_keeps_its_local_day() -> None:
    when = pd.to_datetime(["2020-01-02 00:30"]).tz_localize(datetime.timezone(datetime.timedelta(hours=9)))
    assert (
        len(lexburst.Corpus(pd.DataFrame({"text": ["sea"], "when": when})).freq(where="when=2020-01-02")) == 1
    )


def test_a_stream_that_fails_is_never_taken_as_whole() -> None:
    def batches() -> Iterator[pa.RecordBatch]:
        yield pa.record_batch({"text": ["sea"]})
        raise RuntimeError("the line went dead")

    with pytest.raises(lexburst.InputError, match="the line went dead"):
        lexburst.Corpus(
            pa.RecordBatchReader.from_batches(pa.schema({"text": pa.string()}), batches()), skip_bad=True
        )


def test_a_list_option_takes_what_a_file_would_hold(gazette: lexburst.Corpus, tmp_path: Path) -> None:
    commonest = gazette.freq(top=3)
    words = commonest["term"]
    (tmp_path / "stop.txt").write_text("\n".join(words))
    expected = list(gazette.freq(stop=tmp_path / "stop.txt", top=5))
    assert not set(words) & {row["term"] for row in expected}
    frames = commonest.to_pandas(), commonest.to_polars()
    for stop in (commonest, words, set(words), *frames, *(frame["term"] for frame in frames)):
        assert list(gazette.freq(stop=stop, top=5)) == expected
    assert not {"the", "said"} & set(gazette.freq(stop=["english", {"said"}])["term"])
    with pytest.raises(lexburst.UsageError, match="as a set"):
        gazette.freq(stop=["english", "said"])


def test_other_options_take_tables_and_corpora(gazette: lexburst.Corpus, records: Records) -> None:
    apart = sum(gazette.freq(term=["gull", "gulls"])["count"])
    assert gazette.freq(map={"gull": "bird", "gulls": "bird"}, terms=["bird"])["count"][0] >= apart > 0
    food, rest = ([one for one in records if (one["section"] == "food") == side] for side in (True, False))
    expected = gazette.keywords(target="section=food").to_dict()
    for against in (rest, pd.DataFrame(rest), lexburst.Corpus(rest)):
        found = lexburst.Corpus(food).keywords(against=against)
        assert dict(zip(found["term"], found["g2"], strict=True)) == dict(
            zip(expected["term"], expected["g2"], strict=True)
        )
    sides = pd.DataFrame({"section": ["food", "news"], "side": ["soft", "hard"]})
    joined = lexburst.Corpus(GAZETTE, meta=sides, meta_key="section")
    assert list(joined.freq(where="side=soft")) == list(gazette.freq(where="section=food"))


def test_pandas_and_polars_need_no_pyarrow(gazette: lexburst.Corpus) -> None:
    code = """
import lexburst, pandas, polars
frame = pandas.read_json(GAZETTE, lines=True)
result = lexburst.Corpus(frame).burstiness(where=["topics=cannery", "date>=1994-09-09"])
assert result.to_polars().to_dict(as_series=False) == result.to_dict()
print(result.to_pandas().to_csv(), result.to_pandas().dtypes.astype(str).tolist())
"""
    expected = gazette.burstiness(where=["topics=cannery", "date>=1994-09-09"]).to_pandas()
    assert python(code, without=("pyarrow",)) == f"{expected.to_csv()} {expected.dtypes.astype(str).tolist()}"


def test_usual_slips_are_named():
    with pytest.raises(lexburst.MissingFileError, match="texts="):
        lexburst.Corpus(["One sentence. And another one"])
    corpus = lexburst.Corpus(texts=["word"])
    assert repr(corpus).startswith("<Corpus of 1 document and 1 token,")
    with pytest.raises(lexburst.UsageError, match="genre=news"):
        corpus.freq(where={"id": "1"})
