"""Matrices of the native module, for SciPy."""

from __future__ import annotations

from typing import Any

from lexburst import _native
from lexburst._errors import require


def to_scipy(matrix: _native.Matrix) -> Any:
    """A CSR matrix that takes over the native arrays, without a copy."""
    sparse, numpy = require("scipy.sparse", "scipy"), require("numpy", "numpy")
    values, columns, starts, shape = matrix
    found = sparse.csr_matrix(tuple(numpy.asarray(one) for one in (values, columns, starts)), shape=shape)
    found.has_canonical_format = True
    return found
