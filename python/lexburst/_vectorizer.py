"""Documents to a matrix, as a transformer for scikit-learn."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from lexburst import _native, _tables
from lexburst._arguments import Given, Texts
from lexburst._errors import UsageError, require
from lexburst._options import command
from lexburst._sparse import to_scipy

require("sklearn", "scikit-learn")

import numpy  # noqa: E402
from sklearn.base import BaseEstimator, TransformerMixin  # noqa: E402
from sklearn.utils.validation import check_is_fitted  # noqa: E402

if TYPE_CHECKING:
    from collections.abc import Iterable

    from lexburst._types import Data


class Vectorizer(TransformerMixin, BaseEstimator, auto_wrap_output_keys=None):  # type: ignore[call-arg]
    """Turns texts into a sparse matrix of weights, with a row for each text and a column for each term.

    The parameters are the options of `Corpus.vectors`, and `dtype`, which is float64 or float32. By
    default the weights are those of scikit-learn's `TfidfVectorizer`. Texts are a list, an array, a
    series or a data frame's one column; a missing text is an empty one.

    Attributes
    ----------
    vocabulary_
        The column of each term. Columns are in the order of their text.
    idf_
        The factor of each column: its idf, times what the gap model gives it.
    """

    def __init__(
        self,
        *,
        weight: str = "tfidf",
        tf: str | None = None,
        idf: str | None = None,
        norm: str | None = None,
        min_docs: int | None = None,
        max_share: float | None = None,
        max_terms: int | None = None,
        tokenizer: str = "words",
        keep_case: bool = False,
        stem: str | None = None,
        map: Data | None = None,
        stop: Data | None = None,
        terms: Data | None = None,
        ngrams: int | str | tuple[int, int] | None = None,
        threads: int | None = None,
        dtype: Any = numpy.float64,
    ) -> None:
        self.weight = weight
        self.tf = tf
        self.idf = idf
        self.norm = norm
        self.min_docs = min_docs
        self.max_share = max_share
        self.max_terms = max_terms
        self.tokenizer = tokenizer
        self.keep_case = keep_case
        self.stem = stem
        self.map = map
        self.stop = stop
        self.terms = terms
        self.ngrams = ngrams
        self.threads = threads
        self.dtype = dtype

    def fit(self, X: Iterable[str], y: object = None) -> Vectorizer:
        """Learn the terms and their weights."""
        self.fit_transform(X)
        return self

    def fit_transform(self, X: Iterable[str], y: object = None) -> Any:
        """Learn the terms and their weights, and give the rows of the same texts."""
        options = {key: value for key, value in self.get_params(deep=False).items() if key != "dtype"}
        self.learnt_, matrix = _native.Learnt.fit(_given(X, options), self._is_single())
        self._vocabulary: dict[str, int] = {}
        return to_scipy(matrix)

    def transform(self, X: Iterable[str]) -> Any:
        """The rows of any texts. Terms that were not learnt are dropped."""
        check_is_fitted(self, "learnt_")
        return to_scipy(self.learnt_.transform(_given(X, {"threads": self.threads}), self._is_single()))

    def inverse_transform(self, X: Any) -> list[Any]:
        """The terms that have a weight in each row."""
        terms, rows = self.get_feature_names_out(), require("scipy.sparse", "scipy").csr_matrix(X)
        return [terms[row.nonzero()[1]] for row in rows]

    def get_feature_names_out(self, input_features: object = None) -> Any:
        """The term of each column."""
        check_is_fitted(self, "learnt_")
        return numpy.asarray(self.learnt_.terms, dtype=object)

    @property
    def vocabulary_(self) -> dict[str, int]:
        check_is_fitted(self, "learnt_")
        if not self._vocabulary:
            self._vocabulary = {term: column for column, term in enumerate(self.learnt_.terms)}
        return self._vocabulary

    @property
    def idf_(self) -> Any:
        check_is_fitted(self, "learnt_")
        return numpy.asarray(self.learnt_.factors)

    def _is_single(self) -> bool:
        if self.dtype not in (numpy.float32, numpy.float64, float, "float32", "float64"):
            raise UsageError(f"`dtype` is float32 or float64, not {self.dtype}")
        return bool(numpy.dtype(self.dtype) == numpy.float32)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.string, tags.input_tags.two_d_array = True, False
        tags.transformer_tags.preserves_dtype = []
        return tags


def _given(texts: Any, options: dict[str, Any]) -> Given:
    if isinstance(texts, str | bytes):
        raise UsageError("a Vectorizer takes a list of texts; for one, give [text]")
    shape: tuple[int, ...] = getattr(texts, "shape", ())
    if len(shape) > 1:
        if shape[1:] != (1,):
            raise UsageError(f"a Vectorizer takes one column of texts, not {shape[1]}")
        texts = texts[next(iter(texts.columns))] if hasattr(texts, "columns") else texts[:, 0]
    # Each text is weighed as it is, and a series's labels play no part.
    if hasattr(texts, "reset_index"):
        texts = texts.reset_index(drop=True)
    if not _tables.is_table(texts):
        texts = {"text": texts}
    keywords = options | {"keep_boilerplate": True}
    return Given("Vectorizer", command("vectors").options, keywords).with_corpus([Texts(texts)])
