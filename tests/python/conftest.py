"""What the tests of the Python package share. They test the package that is installed."""

import json
from typing import Any

import pytest

import lexburst
from support import GAZETTE


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line("filterwarnings", "ignore::lexburst.Note")


@pytest.fixture(scope="session")
def gazette() -> lexburst.Corpus:
    return lexburst.Corpus(GAZETTE)


@pytest.fixture
def records() -> list[dict[str, Any]]:
    return [json.loads(line) for line in GAZETTE.read_text(encoding="utf-8").splitlines()]
