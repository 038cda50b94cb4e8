"""Run suites of benchmarks and print one Markdown table."""

import argparse
import importlib
import pkgutil

import suites
from harness import Bench, Comparison, duration


def row(result: Comparison) -> str:
    peer = ["", "", ""]
    if result.peer_seconds is not None:
        peer = [result.peer, duration(result.peer_seconds), f"{result.peer_seconds / result.seconds:,.1f}"]
    return f"| {' | '.join([result.job, duration(result.seconds), *peer])} |"


def main() -> None:
    known = sorted(module.name for module in pkgutil.iter_modules(suites.__path__))
    parser = argparse.ArgumentParser(prog="bench/run", description=__doc__)
    parser.add_argument("suites", nargs="*", metavar="SUITE", help=f"{', '.join(known)} (default: all)")
    chosen = parser.parse_args().suites or known
    if unknown := set(chosen) - set(known):
        parser.error(f"no such suite: {', '.join(sorted(unknown))}")

    bench = Bench()
    print("| Job | lexburst | Peer | Peer's time | Ratio |\n| --- | --- | --- | --- | --- |")
    for name in chosen:
        for result in importlib.import_module(f"suites.{name}").run(bench):
            print(row(result), flush=True)


if __name__ == "__main__":
    main()
