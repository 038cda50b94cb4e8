"""Time every command at each size, on odd shapes, and through each front, and print three Markdown tables."""

import argparse
import subprocess
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cache

import fronts
import jobs
import shapes
from harness import Bench, duration

Front = Callable[..., float]
Row = list[str]


@dataclass(frozen=True)
class Input:
    shape: Callable[[Bench, int], Iterable[shapes.Text]]
    millions: int
    adapt: Callable[[dict[str, jobs.Options]], dict[str, jobs.Options]] = jobs.as_they_are


SIZES = {
    "Example": Input(shapes.example, 0),
    "Brown": Input(shapes.brown, 1),
    "10M": Input(shapes.prose, 10),
    "100M": Input(shapes.prose, 100),
}
ODD = {
    "A million lines": (shapes.lines, jobs.as_they_are),
    "One text": (shapes.one_text, jobs.for_one_text),
    "Chinese": (shapes.chinese, jobs.as_they_are),
    "`--ngrams 1-2`": (shapes.prose, jobs.with_ngrams),
    "1,000 groups": (shapes.prose, jobs.by_group),
}
# A job that takes longer is run only once.
REPEATED_UNDER = 0.3
# A job that takes longer is all analysis, which the fronts share, and is timed only as a command.
FRONTS_UNDER = 10

bench = Bench()


@cache
def seconds(name: str, on: Input, front: Front = fronts.command_line) -> float | str:
    """The time of a command, or what stands in its cell instead."""
    text = shapes.made(bench, on.shape, on.millions)
    word = "发现" if on.shape is shapes.chinese else "house"
    options = on.adapt(jobs.usual(word, bench.index(shapes.made(bench, shapes.brown, 1)))).get(name)
    if options is None:
        return ""
    corpus = text if name == "index" else bench.index(text)
    try:
        first = front(bench, corpus, name, options)
    except fronts.Refused as refusal:
        return "refused" if refusal.applies else ""
    except subprocess.TimeoutExpired as stopped:
        return f"over {stopped.timeout:.0f} s"
    return min(
        [first, *(front(bench, corpus, name, options) for _ in range(2 if first < REPEATED_UNDER else 0))]
    )


def shown(time: float | str) -> str:
    return time if isinstance(time, str) else duration(time)


def ratio(time: float | str, base: float | str) -> str:
    return "" if isinstance(time, str) or isinstance(base, str) else f"{time / base:,.1f}"


def sizes(names: list[str]) -> Iterator[Row]:
    yield ["Command", *SIZES, "100M over 10M", "Passes at 100M"]
    for name in names:
        times = [seconds(name, size) for size in SIZES.values()]
        one_pass = seconds("describe", SIZES["100M"])
        yield [f"`{name}`", *map(shown, times), ratio(times[-1], times[-2]), ratio(times[-1], one_pass)]


def odd(names: list[str]) -> Iterator[Row]:
    def cell(small: float | str, large: float | str) -> str:
        return f"{shown(large)} ({growth})" if (growth := ratio(large, small)) else shown(large)

    yield ["Command", *ODD]
    for name in names:
        pairs = (
            [seconds(name, Input(shape, size, adapt)) for size in (1, 10)] for shape, adapt in ODD.values()
        )
        yield [f"`{name}`", *(cell(*pair) for pair in pairs)]


def other_fronts(names: list[str]) -> Iterator[Row]:
    def cell(name: str, size: Input, front: Front) -> str:
        base = seconds(name, size)
        return "" if isinstance(base, str) or base > FRONTS_UNDER else ratio(seconds(name, size, front), base)

    others = {"Python": fronts.python, "Page": fronts.page}
    yield ["Command", *(f"{front}, {size}" for front in others for size in SIZES)]
    for name in (name for name in names if name != "index"):
        yield [
            f"`{name}`",
            *(cell(name, size, front) for front in others.values() for size in SIZES.values()),
        ]


def main() -> None:
    tables = {"sizes": sizes, "shapes": odd, "fronts": other_fronts}
    parser = argparse.ArgumentParser(prog="bench/run everywhere", description=__doc__)
    parser.add_argument("--table", action="append", choices=tables, help="only this table (repeatable)")
    parser.add_argument("commands", nargs="*", metavar="COMMAND", help="only these commands")
    chosen = parser.parse_args()
    for table in chosen.table or tables:
        rows = tables[table](chosen.commands or list(jobs.usual("", bench.example)))
        for number, row in enumerate(rows):
            print(f"| {' | '.join(row)} |" + (f"\n|{' --- |' * len(row)}" if number == 0 else ""), flush=True)
        print()


if __name__ == "__main__":
    main()
