"""Python's values to the named values of a command."""

import os
from collections.abc import Iterable, Mapping
from typing import Any

from lexburst import _native, _tables
from lexburst._errors import UsageError
from lexburst._options import Option

#: A string that ends so is taken for the name of a file, even if there is no such file.
LIST_ENDINGS = (".txt", ".csv", ".tsv", ".jsonl", ".parquet", ".xlsx")


class Given:
    """The values of one call, and the things in memory that some of them name."""

    def __init__(self, what: str, options: Mapping[str, Option], keywords: Mapping[str, Any]) -> None:
        self.values: list[tuple[str, str]] = []
        self.held: dict[str, object] = {}
        for key, value in keywords.items():
            if key not in options:
                raise UsageError(_unknown(what, key, options))
            if value is not None:
                self._add(options[key], value)

    def with_corpus(self, sources: Iterable[Any], *, held: bool = False) -> "Given":
        self.values += [("corpus", self._corpus(source, "data", held)) for source in flattened(sources)]
        return self

    def _add(self, option: Option, value: Any) -> None:
        name = option["name"]
        if option["kind"] != "file":
            texts = [_typed(name, item) for item in _items(option, value)]
        elif option["placeholder"] == "CORPUS":
            texts = [self._corpus(source, name, True) for source in flattened([value])]
        else:
            texts = [self._file(option, item) for item in _files(option, value)]
        self.values += [(name, text) for text in texts]

    def _corpus(self, source: Any, name: str, held: bool) -> str:
        held = held and not is_used_up(source)
        if is_path(source):
            return self._path(source)
        if isinstance(getattr(source, "_index", None), _native.Index):
            return self._hold(name, source._index)
        if isinstance(source, Texts):
            return self._hold("texts", _tables.frame(source.texts, "text", held=held))
        if not (_tables.is_table(source) or isinstance(source, list)):
            raise UsageError(f"a corpus is made from paths or tables, not from {type(source).__name__}")
        return self._hold(name, _tables.frame(source, "text", held=held))

    def _file(self, option: Option, value: Any) -> str:
        name = option["name"]
        if is_path(value):
            return self._path(value)
        if hasattr(type(value), "_for_option"):
            value = value._for_option(option)
        if isinstance(value, bytes):
            return self._hold(name, value)
        if isinstance(value, Mapping) and all(isinstance(item, str | int | float) for item in value.values()):
            key, item = {"map": ("variant", "term"), "queries": ("id", "text")}.get(name, ("term", "count"))
            value = {key: list(value), item: list(value.values())}
        elif isinstance(value, set | frozenset):
            value = sorted(value)
        elif not (_tables.is_table(value) or isinstance(value, Iterable)):
            raise UsageError(f"`{name}` takes a path, a table or a list, not {type(value).__name__}")
        return self._hold(name, _tables.frame(value, "text" if name == "queries" else "term"))

    def _path(self, path: Any) -> str:
        text = os.path.expanduser(os.fspath(path))
        if text.startswith("-"):
            text = os.path.join(os.curdir, text)
        printable = text.encode(errors="replace").decode()
        if printable != text:
            self.held[printable] = text
        return printable

    def _hold(self, name: str, thing: object) -> str:
        label, number = f"<{name}>", 1
        while label in self.held:
            number += 1
            label = f"<{name} {number}>"
        self.held[label] = thing
        return label


class Texts:
    """Strings that are documents, and not paths."""

    def __init__(self, texts: Any) -> None:
        if isinstance(texts, str | bytes):
            raise UsageError("`texts` takes a list of strings; for one document, give [text]")
        self.texts = texts if _tables.is_table(texts) else list(texts)


def is_used_up(source: object) -> bool:
    """Whether a source can be read only once."""
    return _tables.is_stream(source.texts if isinstance(source, Texts) else source)


def is_path(value: object) -> bool:
    return isinstance(value, str | os.PathLike)


def flattened(sources: Iterable[Any]) -> list[Any]:
    """Sources one by one, from lists of them too. A list of records is one source."""
    found = []
    for source in sources:
        if is_path(source) or isinstance(source, bytes) or _tables.is_table(source):
            found.append(source)
        elif isinstance(source, Iterable):
            items = list(source)
            found += [items] if items and isinstance(items[0], Mapping) else flattened(items)
        else:
            found.append(source)
    return found


def _items(option: Option, value: Any) -> list[Any]:
    if isinstance(value, str | bytes) or not isinstance(value, Iterable):
        return [value]
    if isinstance(value, Mapping):
        raise UsageError(f"`{option['name']}` takes no dict; write a condition as text, as in 'genre=news'")
    if not option["is_list"]:
        if option["name"] == "ngrams":
            return ["-".join(map(str, value))]
        raise UsageError(f"`{option['name']}` takes one value, not several")
    items = sorted(value) if isinstance(value, set | frozenset) else list(value)
    if not items and option["name"] == "term":
        raise UsageError("`term` is an empty list; leave it out to have every term")
    return items


def _files(option: Option, value: Any) -> list[Any]:
    """The files of an option. A list is either the terms themselves or, where it can be, several files."""
    if not option["is_list"] or not isinstance(value, list | tuple):
        return [value]
    names = [item for item in value if not isinstance(item, str) or _names_a_list(item)]
    if names and len(names) < len(value):
        name = option["name"]
        raise UsageError(
            f"in `{name}`, {names[0]!r} may be a list and other items are words; "
            f"give the words as a set, as in {name}=['english', {{'said', 'mr'}}]"
        )
    return names if len(names) == len(value) else [value]


def _names_a_list(text: str) -> bool:
    # The short codes of languages, such as `it` and `no`, are words too.
    is_language = len(text) > 3 and _native.is_stop_list(text)
    return is_language or text.lower().endswith(LIST_ENDINGS) or (os.sep in text and os.path.isfile(text))


def _typed(name: str, value: Any) -> str:
    """A value as it would be typed."""
    if hasattr(value, "tolist"):
        value = value.tolist()
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    if isinstance(value, os.PathLike):
        return os.path.expanduser(value)
    if hasattr(value, "isoformat"):
        return str(value.isoformat())
    if not isinstance(value, str | int | float):
        raise UsageError(f"`{name}` takes text or a number, not {type(value).__name__}")
    return str(value)


def _unknown(what: str, key: str, options: Mapping[str, Option]) -> str:
    from difflib import get_close_matches

    from lexburst._options import OPEN, command

    if what != OPEN and key in command(OPEN).options:
        return f"`{key}` says how files are read, so give it to Corpus(), not to {what}()"
    near = get_close_matches(key, options) or options
    return f"{what}() has no option `{key}`; try {', '.join(near)}"
