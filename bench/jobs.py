"""One usual job for each command, as the options that Python and the page take."""

from pathlib import Path
from typing import Any

Options = dict[str, Any]

# These need documents that differ in their fields, which the pieces of one text do not.
NEED_FIELDS = {"keywords", "events", "similarity", "classify", "attribute", "verify"}
NEED_DOCUMENTS = {
    "distributions",
    "calibrate",
    "threshold",
    "vectors",
    "stopwords",
    "search",
    "cluster",
    "bridges",
    "discover",
}


def usual(word: str, other: Path) -> dict[str, Options]:
    """`word` is a common word of the corpus, and `other` a second literature."""
    return {
        "index": {},
        "describe": {},
        "freq": {},
        "kwic": {"query": word},
        "collocates": {"query": word},
        "burstiness": {},
        "bursts": {},
        "posterior": {"term": word},
        "distributions": {},
        "keywords": {"target": "label=a"},
        "calibrate": {},
        "threshold": {"length": 200},
        "events": {"date": "date"},
        "homogeneity": {},
        "similarity": {"by": "label"},
        "stopwords": {},
        "vectors": {},
        "search": {"query": word},
        "classify": {"label": "label", "train": "split=train"},
        "cluster": {"clusters": 10},
        "attribute": {"label": "author", "train": "split=train"},
        "verify": {"label": "author", "train": "split=train"},
        "bridges": {"against": str(other)},
        "discover": {"against": str(other)},
        "annotate": {},
        "extract": {},
        "report": {},
    }


def as_they_are(jobs: dict[str, Options]) -> dict[str, Options]:
    return jobs


def for_one_text(jobs: dict[str, Options]) -> dict[str, Options]:
    kept = {name: options for name, options in jobs.items() if name not in NEED_FIELDS}
    kept["calibrate"] = {"unit": "id"}
    return {
        name: {**options, "segment": "500"} if name in NEED_DOCUMENTS else options
        for name, options in kept.items()
    }


def with_ngrams(jobs: dict[str, Options]) -> dict[str, Options]:
    return {name: {**options, "ngrams": "1-2"} for name, options in jobs.items()}


def by_group(jobs: dict[str, Options]) -> dict[str, Options]:
    """A thousand groups, classes or clusters."""
    own: dict[str, Options] = {
        name: {**jobs[name], "label": "group"} for name in ("classify", "attribute", "verify")
    }
    own |= {"keywords": {"by": "group"}, "cluster": {"clusters": 1000}}
    return {name: own.get(name, {**options, "by": "group"}) for name, options in jobs.items()}


def flags(options: Options) -> list[str]:
    return [f"--{name.replace('_', '-')}={value}" for name, value in options.items()]
