"""The commands and their options, as the native module describes them."""

from functools import cache
from keyword import iskeyword
from typing import Any

from lexburst import _native

#: The name under which the options for opening a corpus are described.
OPEN = "Corpus"
#: The commands that are not analyses.
OTHERS = ("index", "report", "serve", "simulate")
READING = "Reading"

#: A `lexburst::form::Field`.
Option = dict[str, Any]


class Command:
    """The help of a command, and its options by keyword."""

    def __init__(self, name: str) -> None:
        import json

        described = json.loads(_native.describe(name))
        self.name = name
        self.help: str = described["help"]
        self.columns: list[list[str]] = described["columns"]
        self.products: list[dict[str, Any]] = described["products"]
        self.has_view: bool = described["has_view"]
        self.options: dict[str, Option] = {
            keyword(option["name"]): option for option in described["options"] if option["name"] != "corpus"
        }
        #: Those that remain to be given once a corpus is open.
        self.after_reading = {key: own for key, own in self.options.items() if own["heading"] != READING}


@cache
def command(name: str) -> Command:
    return Command(name)


def keyword(name: str) -> str:
    name = name.replace("-", "_")
    return name + "_" * iskeyword(name)


@cache
def _keywords() -> frozenset[str]:
    return frozenset(key for name in (*_native.analyses(), *OTHERS) for key in command(name).options)


def in_keywords(text: str) -> str:
    """Text that names flags, such as `--min-count`, with their keywords in their place."""
    if "--" not in text and " -o" not in text:
        return text
    import re

    # The parser names a flag with what stands for its value, as in '--top <N>'.
    text = re.sub(r"('?)(--[a-z-]+) <[^>]+>(?:\.\.\.)?\1", r"\2", text)

    def respelled(flag: re.Match[str]) -> str:
        key = keyword(flag[1] or "output")
        if key not in _keywords():
            return flag[0]
        return key if text.count("`", 0, flag.start()) % 2 else f"`{key}`"

    return re.sub(r"(?<![\w-])(?:--([a-z][a-z0-9-]*)|-o\b)", respelled, text)
