"""A method for each analysis. Each is made when it is first used, so that importing stays quick."""

from collections.abc import Callable
from typing import Any

from lexburst import _native
from lexburst._errors import UsageError
from lexburst._options import command, keyword


class Commands:
    """The analyses, as methods."""


class _Unmade:
    def __init__(self, name: str) -> None:
        self.name = name

    def __get__(self, corpus: Any, owner: type) -> Any:
        method = _method(self.name)
        setattr(Commands, keyword(self.name), method)
        return method.__get__(corpus, owner)


def _method(name: str) -> Callable[..., Any]:
    from lexburst._signatures import docstring, method_signature

    described = command(name)
    required = [key for key, option in described.after_reading.items() if option["is_required"]]

    def method(self: Any, *values: Any, **keywords: Any) -> Any:
        if len(values) > len(required) or keywords.keys() & required[: len(values)]:
            raise UsageError(
                f"{name}() takes {', '.join(required) or 'nothing'} by position, and the rest by name"
            )
        return self._analyse(name, dict(zip(required, values, strict=False)) | keywords)

    method.__name__, method.__qualname__ = keyword(name), f"Corpus.{keyword(name)}"
    method.__doc__ = docstring(described.help, described.after_reading, described.columns)
    method.__signature__ = method_signature(described)
    return method


for _name in _native.analyses():
    setattr(Commands, keyword(_name), _Unmade(_name))
