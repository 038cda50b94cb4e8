"""Signatures and docstrings, made from the options of commands."""

import textwrap
from collections.abc import Mapping
from inspect import Parameter, Signature
from typing import Any

from lexburst._options import Command, Option, in_keywords

WIDTH = 100
#: The placeholders of options whose values are never numbers.
WORDS = ("COND", "FIELD", "NAME", "PATTERN", "QUERY", "TAG", "TERM", "TEXT")


class Written(str):
    """An annotation that shows without quotes."""

    def __repr__(self) -> str:
        return str(self)


def annotation(option: Option) -> str:
    """The type of an option's values, with the aliases of `lexburst._types`."""
    if option["name"] == "plot":
        return "Path | bool"
    if option["kind"] == "file":
        return "Documents" if option["placeholder"] == "CORPUS" else "Data"
    if option["kind"] == "switch":
        return "bool"
    if option["choices"]:
        one = f"Literal[{', '.join(repr(name) for name, _ in option['choices'])}]".replace("'", '"')
    elif option["kind"] != "text":
        one = {"whole": "int", "real": "float"}[option["kind"]] + " | str" * isinstance(default(option), str)
    elif option["name"] == "ngrams":
        one = "int | str | tuple[int, int]"
    else:
        words = "str" if option["placeholder"].startswith(WORDS) else "str | float"
        one = "Path" if option["placeholder"] == "FILE" else words
    return f"{one} | Iterable[{one}]" if option["is_list"] else one


def default(option: Option) -> Any:
    if option["kind"] == "switch":
        return False
    texts = option["default"]
    if option["is_list"]:
        texts = [item for text in texts for item in text.split(",")]
    values = [_number(text) if option["kind"] in ("whole", "real") else text for text in texts]
    return None if not values else values if option["is_list"] else values[0]


def _number(text: str) -> int | float | str:
    for kind in (int, float):
        try:
            return kind(text)
        except ValueError:
            continue
    return text


def parameters(options: Mapping[str, Option], *, by_position: bool = True) -> list[Parameter]:
    """Options as keywords. The required ones come first, and may be given `by_position`."""
    found = []
    for key, option in sorted(options.items(), key=lambda item: not item[1]["is_required"]):
        usual = Parameter.empty if option["is_required"] else default(option)
        kind = Parameter.POSITIONAL_OR_KEYWORD if option["is_required"] and by_position else None
        written = Written(annotation(option) + " | None" * (usual is None))
        found.append(Parameter(key, kind or Parameter.KEYWORD_ONLY, default=usual, annotation=written))
    return found


def method_signature(command: Command) -> Signature:
    own = [Parameter("self", Parameter.POSITIONAL_OR_KEYWORD), *parameters(command.after_reading)]
    return Signature(own, return_annotation=Written("Result"))


def extended(signature: Signature, options: Mapping[str, Option]) -> Signature:
    """`signature` with options in place of its `**` parameter."""
    own = [one for one in signature.parameters.values() if one.kind != Parameter.VAR_KEYWORD]
    further = {key: option for key, option in options.items() if key not in signature.parameters}
    return signature.replace(parameters=[*own, *parameters(further, by_position=False)])


def docstring(about: str, options: Mapping[str, Option], columns: list[list[str]]) -> str:
    entries = []
    for key, option in options.items():
        choices = [f"{name}: {meaning}" for name, meaning in option["choices"] if meaning]
        further = ["True draws it without saving it; see `Result.figure`."] * (key == "plot")
        lines = _wrapped([*option["help"].split("\n\n"), *choices, *further], "    ")
        entries.append("\n".join([key, *lines]))
    sections = ["\n".join(_wrapped([paragraph], "")) for paragraph in about.split("\n\n")]
    if entries:
        sections.append("\n".join(["Parameters\n----------", *entries]))
    if columns:
        meanings = _wrapped([f"{name}: {meaning}" for name, meaning in columns], "    ")
        sections.append(
            "\n".join(["Returns\n-------\nResult\n    A table, with columns among these.", *meanings])
        )
    return "\n\n".join(sections)


def _wrapped(paragraphs: list[str], indent: str) -> list[str]:
    wrapper = textwrap.TextWrapper(WIDTH, initial_indent=indent, subsequent_indent=indent)
    return [line for paragraph in paragraphs for line in wrapper.wrap(in_keywords(paragraph))]
