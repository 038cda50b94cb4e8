#!/usr/bin/env python3
"""Train NLTK's perceptron tagger on a treebank, and time it on the tokens of another CoNLL-U file."""

import argparse
import gzip
import json
from importlib.metadata import version

from count import seconds, stage
from nltk.tag.perceptron import PerceptronTagger


def sentences(path: str) -> list[list[tuple[str, str]]]:
    """Each word with its Penn Treebank tag."""
    with gzip.open(path, "rt", encoding="utf-8") as file:
        blocks = [[line.split("\t") for line in block.splitlines()] for block in file.read().split("\n\n")]
    return [[(row[1], row[4]) for row in block if row[0].isdigit()] for block in blocks if block]


parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("train")
parser.add_argument("test")
arguments = parser.parse_args()
tagger = PerceptronTagger(load=False)
# One pass, not the usual five, leaves fewer weights and so a faster tagger.
tagger.train(sentences(arguments.train), nr_iter=1)
test = [[word for word, _ in sentence] for sentence in sentences(arguments.test)]
with stage("tag"):
    tokens = sum(len(tagger.tag(sentence)) for sentence in test)
print(json.dumps({"peer": f"NLTK {version('nltk')}", "seconds": seconds, "tokens": tokens}))
