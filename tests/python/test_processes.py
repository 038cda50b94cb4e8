"""Pickles, forks, threads, Ctrl-C and the cost of importing."""

import os
import pickle
import signal
import subprocess
import sys
from pathlib import Path
from typing import Any

import joblib
import pytest

import lexburst
from support import GAZETTE, program, python

posix = pytest.mark.skipif(os.name != "posix", reason="needs fork and signals")


def test_a_corpus_pickles_whatever_it_was_made_from(records: list[dict[str, Any]], tmp_path: Path) -> None:
    copy = tmp_path / "gazette.jsonl"
    copy.write_bytes(GAZETTE.read_bytes())
    saved = lexburst.index(copy, output=tmp_path / "a.lxb")
    corpora = [saved, lexburst.Corpus(records), lexburst.Corpus(copy), lexburst.Corpus(saved, records[:3])]
    pickles = [pickle.dumps(corpus) for corpus in corpora]
    copy.unlink()
    assert len(pickles[0]) < 1000
    for corpus, pickled in zip(corpora, pickles, strict=True):
        assert list(pickle.loads(pickled).kwic("sea", show="date")) == list(corpus.kwic("sea", show="date"))


def test_results_come_back_from_other_processes(gazette: lexburst.Corpus) -> None:
    found = joblib.Parallel(2)(joblib.delayed(gazette.burstiness)(min_count=least) for least in (10, 20))
    here = gazette.burstiness(min_count=20)
    assert (list(found[1]), found[1].settings, repr(found[1])) == (list(here), here.settings, repr(here))


@posix
def test_a_forked_process_can_work() -> None:
    code = """
import lexburst, multiprocessing
corpus = lexburst.Corpus(GAZETTE)
def work(least):
    texts = lexburst.Corpus(texts=["a b a"] * 99)
    result = corpus.burstiness(min_count=least, plot=True)
    return len(result), len(result.figure.to_png()), texts.vectors().to_scipy().nnz
here = list(map(work, [10, 20]))
with multiprocessing.get_context("fork").Pool(2) as pool:
    print(pool.map(work, [10, 20]) == here)
"""
    assert python(code) == "True"


@posix
def test_other_threads_run_and_ctrl_c_stops_the_work() -> None:
    # The stream never ends, so this ends only if the other thread runs and the signal is heeded.
    code = """
import lexburst, os, pyarrow, signal, threading
batch, started = pyarrow.record_batch({"text": ["a b c"] * 1000}), threading.Event()
def endless():
    while True:
        started.set()
        yield batch
threading.Thread(target=lambda: started.wait() and os.kill(os.getpid(), signal.SIGINT)).start()
try:
    lexburst.Corpus(pyarrow.RecordBatchReader.from_batches(batch.schema, endless()))
except KeyboardInterrupt:
    print(len(lexburst.Corpus(GAZETTE)))
"""
    assert python(code) == "85"


def test_the_package_has_the_program() -> None:
    def run(*arguments: object) -> subprocess.CompletedProcess[bytes]:
        command = [sys.executable, "-m", "lexburst", *map(str, arguments)]
        return subprocess.run(command, capture_output=True, check=False)

    assert run("freq", GAZETTE).stdout == program("freq", GAZETTE)
    assert [run("freq", "absent.txt").returncode, run("freq").returncode] == [1, 2]


@posix
def test_ctrl_c_stops_the_program() -> None:
    command = [sys.executable, "-m", "lexburst", "simulate", "--tokens", "10M"]
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)
    ) as running:
        assert running.stdout and running.stdout.read(1)
        running.send_signal(signal.SIGINT)
        assert running.wait(timeout=60) == -signal.SIGINT


def test_importing_loads_nothing_heavy() -> None:
    heavy = "{'inspect', 'json', 'numpy', 'pandas', 'polars', 'pyarrow', 'pyspark', 'sklearn'}"
    assert (
        python(f"before = set(sys.modules); import lexburst; print({heavy} & set(sys.modules) - before)")
        == "set()"
    )
