"""The steps that Spark's executors run, without Spark, on many partitionings and options."""

import random
from itertools import pairwise
from typing import Any

import pyarrow as pa
import pytest

import lexburst
from lexburst import _native, _tables
from lexburst._arguments import Given
from lexburst._options import command
from support import nearly

Records = list[dict[str, Any]]
NAMED = ["sea wall", "cannery", "gull", "zzz"]


def in_steps(name: str, parts: list[Records], shares: int, options: dict[str, Any]) -> Records:
    def given() -> Given:
        return Given(name, command(name).options, options)

    (_, order, fields, recipe), _ = _native.outline(name, given())
    mapped = [_native.map(name, given().with_corpus([part]), recipe, shares)[0] for part in parts]
    bare = [record | {"text": None} for part in parts for record in part]
    documents = None if fields is None else _tables.frame(bare, "text")
    reduced = [
        _native.reduce(name, given(), list(pieces), documents)[0] for pieces in zip(*mapped, strict=True)
    ]
    if not order:
        return list(pa.table(_native.finish(name, given(), reduced, documents)[0]).to_pylist())
    rows = pa.concat_tables(map(pa.table, reduced)).sort_by(
        [*((one, "descending") for one in order), ("term", "ascending")]
    )
    shown = rows.select([one for one in rows.column_names if not one.startswith("_")])
    return list(shown.to_pylist()[: options.get("top")])


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("burstiness", {"min_count": 1}),
        ("burstiness", {"ngrams": (1, 2), "stop": "english", "segment": "paragraph", "min_count": 4}),
        ("burstiness", {"term": NAMED, "prior": "uniform"}),
        ("stopwords", {}),
        ("stopwords", {"top": 30, "keep_case": True}),
        ("freq", {}),
        ("freq", {"term": NAMED, "segment": 100}),
        ("freq", {"map": {"sea wall": "wall", "gulls": "gull"}, "terms": ["wall", "gull", "zzz"]}),
        ("freq", {"tokenizer": "letters", "stem": "porter", "top": 99}),
        ("describe", {}),
        ("describe", {"table": "terms", "segment": "sentence"}),
        ("describe", {"table": "growth"}),
        ("keywords", {"target": "section=food"}),
        (
            "keywords",
            {
                "target": "topics=cannery",
                "reference": ["section=letters", "topics!=cannery"],
                "term": NAMED,
                "seed": 7,
            },
        ),
        ("keywords", {"target": "author=Miriam Tack", "unit": "author", "top": 20}),
        ("keywords", {"target": "date>=1994-10", "test": "bootstrap", "min_count": 30}),
        ("events", {"alpha": 0.3}),
        ("events", {"alpha": 1, "period": "week", "unit": "author"}),
        ("events", {"alpha": 1, "term": NAMED}),
        ("events", {"method": "g2", "period": "month"}),
    ],
)
def test_any_partitioning_gives_one_answer(name: str, options: dict[str, Any], records: Records) -> None:
    records += [records[3] | {"id": "copy"}, records[5] | {"id": "empty", "text": ""}]
    expected = nearly(lexburst.run(name, records, **options))
    assert expected
    for parts, shares in ((1, 1), (2, 5), (7, 2), (20, 40)):
        cuts = [0, *sorted(random.Random(parts).sample(range(1, len(records)), parts - 1)), len(records)]
        assert (
            in_steps(name, [records[start:end] for start, end in pairwise(cuts)], shares, options) == expected
        )
