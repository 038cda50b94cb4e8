"""`lexburst.Vectorizer`, beside scikit-learn's own."""

import pickle
from typing import Any

import numpy as np
import pandas as pd
import polars as pl
import pytest
from sklearn.compose import ColumnTransformer
from sklearn.exceptions import NotFittedError
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC
from sklearn.utils import estimator_checks

import lexburst
from lexburst import Vectorizer

Records = list[dict[str, Any]]


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        ({}, {}),
        ({"weight": "log-tfidf"}, {"sublinear_tf": True}),
        ({"weight": "count"}, {"use_idf": False, "norm": None}),
        ({"weight": "binary", "norm": "l1"}, {"binary": True, "use_idf": False, "norm": "l1"}),
        ({"min_docs": 3, "max_share": 0.5}, {"min_df": 3, "max_df": 0.5}),
        ({"keep_case": True, "ngrams": (1, 2)}, {"lowercase": False, "ngram_range": (1, 2)}),
        ({"stop": ["the", "a"], "dtype": np.float32}, {"stop_words": ["the", "a"], "dtype": np.float32}),
    ],
)
def test_it_equals_tfidf_vectorizer(ours: dict[str, Any], theirs: dict[str, Any], records: Records) -> None:
    texts = [" ".join(word for word in record["text"].split() if word.isalpha()) for record in records]
    known, unknown = texts[:60], [*texts[60:], "", "zzzz"]
    own, other = Vectorizer(**ours), TfidfVectorizer(token_pattern=r"\S+", **theirs)
    pairs = [(one.fit_transform(known), one.transform(unknown)) for one in (own, other)]
    assert own.vocabulary_ == other.vocabulary_
    for found, expected in zip(*pairs, strict=True):
        assert (found.dtype, type(found)) == (expected.dtype, type(expected))
        np.testing.assert_allclose(
            found.toarray(), expected.toarray(), rtol=10 * np.finfo(found.dtype).resolution
        )


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.SkipTestWarning")
def test_it_passes_the_estimator_checks() -> None:
    estimator_checks.check_estimator(Vectorizer())
    # For an estimator of texts, scikit-learn runs only the first of its checks. These need no numbers.
    for check in (
        estimator_checks.check_do_not_raise_errors_in_init_or_set_params,
        estimator_checks.check_estimator_repr,
        estimator_checks.check_estimator_tags_renamed,
        estimator_checks.check_get_params_invariance,
        estimator_checks.check_mixin_order,
        estimator_checks.check_no_attributes_set_in_init,
        estimator_checks.check_parameters_default_constructible,
        estimator_checks.check_set_params,
        estimator_checks.check_valid_tag_types,
    ):
        check("Vectorizer", Vectorizer())
    with pytest.raises(NotFittedError):
        Vectorizer().transform(["a"])


def test_it_works_in_a_pipeline_that_is_searched_and_pickled(records: Records) -> None:
    frame = pd.DataFrame(records)
    steps = ColumnTransformer(
        [("text", Vectorizer(stop="english"), "text"), ("title", Vectorizer(), ["title"])]
    )
    grid = {"columntransformer__text__weight": ["log-tfidf", "gap"]}
    is_food = frame["section"] == "food"
    search = GridSearchCV(make_pipeline(steps, LinearSVC(class_weight="balanced")), grid, cv=2, n_jobs=2)
    restored = pickle.loads(pickle.dumps(search.fit(frame, is_food)))
    assert restored.predict(frame).tolist() == is_food.tolist()
    assert "text__cannery" in restored.best_estimator_[0].get_feature_names_out()


def test_it_takes_any_column_of_texts_and_equals_vectors(records: Records, gazette: lexburst.Corpus) -> None:
    texts = [record["text"] for record in records]
    expected = gazette.vectors(weight="gap", stem="english").to_scipy()
    for given in (iter(texts), np.array(texts), np.array(texts)[:, None], pl.Series(texts), pd.Series(texts)):
        assert (Vectorizer(weight="gap", stem="english").fit_transform(given) != expected).nnz == 0
    learnt = Vectorizer().fit(["b a", "c"])
    assert learnt.transform([]).shape == (0, 3)
    assert [list(row) for row in learnt.inverse_transform(learnt.transform(["c a d", None]))] == [
        ["a", "c"],
        [],
    ]
    with pytest.raises(ValueError, match="list of texts"):
        learnt.transform("one text")
