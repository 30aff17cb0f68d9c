"""Runs the fuzzers one after another, and exits with 1 if any finds something.

Each starts from the project's tests and from the corpus of its earlier runs. The corpus, the log
and the inputs of findings are kept in build-fuzz/runs/NAME/. To repeat a finding, give its file to
build-fuzz/bin/fuzz-NAME.
"""

import argparse
import os
import random
import re
import shutil
import subprocess
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD = ROOT / "build-fuzz"


def read_sources(*patterns: str) -> Iterator[bytes]:
    for pattern in patterns:
        for path in sorted(ROOT.glob(pattern)):
            yield path.read_bytes()


def find_functions() -> Iterator[bytes]:
    """Each function of the lit tests, after its module and without its comments."""
    for source in read_sources("test/**/*.mir", "test/**/*.test"):
        for part in re.split(rb"(?m)^#--- .*\n", source):
            module = b""
            for document in re.split(rb"(?m)^(?=---)", re.sub(rb"(?m)^ *[#;].*\n", b"", part)):
                if document.startswith(b"--- |"):
                    module = document
                elif b"body:" in document:
                    yield module + document


def find_guards() -> Iterator[bytes]:
    for source in read_sources("test/**/*.td", "targets/**/*.td", "include/**/*.td"):
        for code, string in re.findall(rb'(?s)\[\{(.*?)\}\]|"([^"\n]*[($][^"\n]*)"', source):
            yield code or string


def make_choices() -> Iterator[bytes]:
    """For the fuzzers that take their material from the tests themselves, and read only choices."""
    source = random.Random(1)
    for size in range(1, 200):
        yield source.randbytes(size)


@dataclass(frozen=True)
class Fuzzer:
    find_seeds: Callable[[], Iterator[bytes]]
    max_size: int


FUZZERS = {
    "reader": Fuzzer(find_functions, 2048),
    "selector": Fuzzer(make_choices, 256),
    "guard": Fuzzer(find_guards, 512),
    "table": Fuzzer(make_choices, 48),
}


def run(name: str, seconds: int) -> bool:
    fuzzer, folder = FUZZERS[name], BUILD / "runs" / name
    corpus, seeds, log = folder / "corpus", folder / "seeds", folder / "log"
    shutil.rmtree(seeds, ignore_errors=True)
    seeds.mkdir(parents=True)
    corpus.mkdir(exist_ok=True)
    for index, seed in enumerate(dict.fromkeys(fuzzer.find_seeds())):
        if len(seed) <= fuzzer.max_size:
            (seeds / str(index)).write_bytes(seed)

    with log.open("wb") as output:
        process = subprocess.Popen(
            [BUILD / "bin" / f"fuzz-{name}", corpus, seeds, f"-max_total_time={seconds}",
             f"-max_len={fuzzer.max_size}", "-timeout=25", "-malloc_limit_mb=256",
             "-print_final_stats=1", f"-artifact_prefix={folder}/"], stderr=output)
        _, status, usage = os.wait4(process.pid, 0)
    text = log.read_text(errors="replace")
    if status != 0:
        print(re.split(r"(?m)^#\d+\t.*\n", text)[-1], f"{name}: a finding; see {log}", flush=True)
        return False
    inputs = int(re.findall(r"number_of_executed_units: (\d+)", text)[-1])
    edges = int(re.findall(r"cov: (\d+)", text)[-1])
    print(f"{name}: no finding in {inputs:,} inputs and {usage.ru_utime + usage.ru_stime:.0f} "
          f"CPU seconds; {edges:,} edges covered", flush=True)
    return True


def main() -> int:
    parser = argparse.ArgumentParser(prog="utils/fuzz", description=__doc__,
                                     formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--only", action="append", choices=FUZZERS, help="may be repeated")
    parser.add_argument("--seconds", type=int, default=600, help="for each; 600 by default")
    options = parser.parse_args()
    if options.seconds < 1:
        parser.error("--seconds must be at least 1")
    results = [run(name, options.seconds) for name in options.only or FUZZERS]
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
