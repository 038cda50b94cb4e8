"""The type stubs are those that the options give. With UPDATE_DOCS set, this writes them."""

import inspect
import os
import textwrap

import lexburst
from lexburst import _native
from lexburst._options import OPEN, Option, command, keyword
from lexburst._signatures import annotation, docstring, parameters
from support import ROOT

STUBS = ROOT / "python/lexburst/_commands.pyi"

START = """\
# Made from the options: see docs/development.md.

from collections.abc import Iterable
from typing import Literal, TypedDict

from typing_extensions import Unpack

from lexburst._result import Result
from lexburst._types import Data, Documents, Path
"""


def typed_dict(name: str, options: dict[str, Option]) -> str:
    lines = [f"    {key}: {annotation(option)} | None\n" for key, option in options.items()]
    return f"class {name}(TypedDict, total=False):\n{''.join(lines)}"


def method(name: str, shared: dict[str, Option]) -> str:
    described = command(name)
    own = {key: option for key, option in described.after_reading.items() if key not in shared}
    rest = "ViewOptions" if described.has_view else "MachineOptions"
    listed = parameters(own)
    required = [str(one) for one in listed if one.default is one.empty]
    optional = [str(one) for one in listed if one.default is not one.empty]
    arguments = ["self", *required, "*", *optional, f"**options: Unpack[{rest}]"]
    told = docstring(described.help, {key: one for key, one in own.items() if not one["heading"]}, [])
    lines = "".join(f"    {argument},\n" for argument in arguments)
    body = textwrap.indent(f'r"""{told}\n"""', "    ")
    return textwrap.indent(f"def {keyword(name)}(\n{lines}) -> Result:\n{body}\n", "    ")


def stubs() -> str:
    def without_output(name: str) -> dict[str, Option]:
        options = command(name).after_reading if name == "report" else command(name).options
        return {key: option for key, option in options.items() if key != "output"}

    machine = command(OPEN).after_reading
    view = {key: one for key, one in command("freq").options.items() if one["heading"] == "The view"}
    parts = [START, typed_dict("MachineOptions", machine), typed_dict("ViewOptions", view | machine)]
    for name in (OPEN, "index", "report", "serve", "simulate"):
        parts.append(typed_dict(f"{name.title()}Options", without_output(name)))
    methods = [
        method(name, view | machine if command(name).has_view else machine) for name in _native.analyses()
    ]
    return "\n".join([*parts, "class Commands:\n" + "\n".join(methods)])


def test_the_stubs_are_up_to_date() -> None:
    if os.environ.get("UPDATE_DOCS"):
        STUBS.write_text(stubs(), encoding="utf-8")
    assert STUBS.read_text(encoding="utf-8") == stubs(), "run this test with UPDATE_DOCS=1"


def test_help_has_every_option_with_its_default() -> None:
    signature = inspect.signature(lexburst.Corpus.kwic)
    assert list(signature.parameters)[:2] == ["self", "query"]
    assert {"where", "keep_case", "seed", "output"} < set(signature.parameters)
    assert inspect.signature(lexburst.Corpus.burstiness).parameters["min_count"].default == 5
    assert "text_field" in inspect.signature(lexburst.Corpus).parameters
    assert "tokens" in inspect.signature(lexburst.simulate).parameters
    assert "The field that holds the text" in str(inspect.getdoc(lexburst.index))
    assert "gap_within: " in str(inspect.getdoc(lexburst.Corpus.burstiness))
