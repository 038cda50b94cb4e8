"""Gives a function that takes `**options` the signature and the help of a command, once asked for."""

from collections.abc import Callable, Mapping
from functools import cached_property
from types import MethodType
from typing import Any, TypeVar, cast

from lexburst._options import Option, command

Function = TypeVar("Function", bound=Callable[..., Any])


def options_of(name: str, *, after_reading: bool = False) -> Callable[[Function], Function]:
    def described(function: Function) -> Function:
        return cast(Function, _Described(function, name, after_reading))

    return described


class _Described:
    def __init__(self, function: Callable[..., Any], name: str, after_reading: bool) -> None:
        self._function, self._command, self._after_reading = function, name, after_reading
        self.__name__, self.__qualname__ = function.__name__, function.__qualname__
        self.__module__ = function.__module__

    def __call__(self, /, *values: Any, **keywords: Any) -> Any:
        return self._function(*values, **keywords)

    def __get__(self, instance: object, owner: type | None = None) -> Any:
        return self if instance is None else MethodType(self, instance)

    def __reduce__(self) -> str:
        return self.__qualname__

    @property
    def _options(self) -> Mapping[str, Option]:
        described = command(self._command)
        return described.after_reading if self._after_reading else described.options

    @cached_property
    def __signature__(self) -> Any:
        from inspect import signature

        from lexburst._signatures import extended

        return extended(signature(self._function), self._options)

    @property
    def __doc__(self) -> str:  # type: ignore[override]
        from inspect import getdoc

        from lexburst._signatures import docstring

        return docstring(getdoc(self._function) or "", self._options, [])
