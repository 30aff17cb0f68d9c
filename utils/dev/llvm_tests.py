"""Runs LLVM's own tests of instruction selection with tessel-llc in the place of llc.

It counts the RUN lines by their outcome. It also selects each function with both tools, and sorts
Tessel's result beside that of llc-22. It fails if a file is lost to the reader or to a flag, or if
a function is refuted where LLVM's own selection is not.
"""

from __future__ import annotations

import argparse
import re
import shlex
import subprocess
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path

from kernels import TESSEL_LLC, Failure, fetch_llvm_tree, run, run_script

FOLDERS = {"amdgpu": ("AMDGPU/GlobalISel", "inst-select-*.mir"),
           "riscv": ("RISCV/GlobalISel/instruction-select", "**/*.mir")}
TARGET_FLAG = re.compile(r"--?(mtriple|march|mcpu|mattr|relocation-model|code-model|target-abi)=")
# They cost nothing once registers are allocated.
FREE = re.compile(r"= (COPY|IMPLICIT_DEF|REG_SEQUENCE|INSERT_SUBREG|SUBREG_TO_REG)\b")

PASSES, OTHER_PROCESSOR, BAD_FLAG, UNREAD = "pass", "another processor", "unknown flag", "unread"
LINE_OUTCOMES = [PASSES, "CHECK lines differ", "refused", "llc-22 fails too", OTHER_PROCESSOR,
                 BAD_FLAG, UNREAD]
REFUTED = "refuted"
FUNCTION_OUTCOMES = ["the same", "other, as long", "shorter", "longer", "refused",
                     "refuted, like LLVM's", REFUTED, "only Tessel selects", "neither selects"]


@dataclass
class Findings:
    """Where each outcome was met."""

    lines: list[tuple[str, str]] = field(default_factory=list)
    functions: list[tuple[str, str]] = field(default_factory=list)


def read_run_lines(test: Path) -> list[str]:
    parts = re.findall(r"^# *RUN:(.*)$", test.read_text(), re.M)
    return re.sub(r"\\\s*\n", " ", "\n".join(parts)).splitlines()


def execute(*command: str | Path) -> subprocess.CompletedProcess[str]:
    return subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True,
                          errors="replace")


def run_line(line: str, test: Path, llc: str | Path, scratch: Path) -> bool:
    command = re.sub(r"\bllc\b", shlex.quote(str(llc)), line)
    command = command.replace("%s", shlex.quote(str(test))).replace("%t", str(scratch))
    tools = run("llvm-config-22", "--bindir").strip()
    return execute("bash", "-o", "pipefail", "-c", f"PATH={tools}:$PATH; {command}").returncode == 0


def read_flags(line: str) -> list[str]:
    """Those that say how to select, and not what to do with the result."""
    words = shlex.split(line.split("|")[0])
    return [word for word in words if word.startswith("-") and not re.match(
        r"--?(o|crash|filetype=.*|global-isel-abort=.|pass-remarks.*|verify-machineinstrs|)$",
        word)]


def read_bodies(text: str) -> dict[str, list[str] | None]:
    """Each function's instructions, or None if it is not selected."""
    bodies: dict[str, list[str] | None] = {}
    for name, rest in re.findall(r"^name: +(\S+)$(.*?)^\.\.\.$", text, re.M | re.S):
        lines = [each.strip() for each in rest.partition("\nbody:")[2].splitlines()[1:]]
        bodies[name] = None if re.search(r"^failedISel: +true", rest, re.M) else [
            each for each in lines if each and not re.match(r"bb\.|liveins:|successors:", each)]
    return bodies


def find_refuted(test: Path, selected: str, flags: list[str], scratch: Path) -> set[str]:
    scratch.write_text(selected)
    said = execute(TESSEL_LLC.with_name("tessel-validate"), *filter(TARGET_FLAG.match, flags),
                   test, scratch).stderr
    return set(re.findall(r"error: '(.*)' is refuted", said))


def compare(ours: list[str] | None, theirs: list[str] | None) -> str:
    if ours is None or theirs is None:
        return "only Tessel selects" if ours else "refused" if theirs else "neither selects"
    if ours == theirs:
        return "the same"
    own, other = (sum(not FREE.search(each) for each in body) for body in (ours, theirs))
    return "shorter" if own < other else "longer" if own > other else "other, as long"


def sort_functions(test: Path, flags: list[str], ours: str, scratch: Path) -> dict[str, str]:
    theirs = execute("llc-22", *flags, "-global-isel-abort=0", test, "-o", "-").stdout
    refuted = find_refuted(test, ours, flags, scratch)
    alike = find_refuted(test, theirs, flags, scratch) if refuted else set()
    expected = read_bodies(theirs)
    return {name: "refuted, like LLVM's" if name in refuted & alike else REFUTED
            if name in refuted else compare(body, expected.get(name))
            for name, body in read_bodies(ours).items()}


def classify_error(message: str) -> str:
    if re.search("Unknown command line|for the --?[\\w-]+ option", message):
        return BAD_FLAG
    return OTHER_PROCESSOR if re.search(r"(processor|feature) '.*' is not", message) else UNREAD


def judge(test: Path) -> Findings:
    found = Findings()
    seen = set()
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        for line in read_run_lines(test):
            flags = read_flags(line) if re.search(r"\bllc\b", line) else []
            where = " ".join([str(test), *filter(TARGET_FLAG.match, flags)])
            ours = execute(TESSEL_LLC, *flags, "-global-isel-abort=0", test)
            passes = run_line(line, test, TESSEL_LLC, scratch / "ours")
            llc_passes = run_line(line, test, "llc-22", scratch / "theirs")
            if not flags:
                continue  # It checks what the line before has written.
            fault = classify_error(ours.stderr) if ours.returncode else None
            if fault in (UNREAD, BAD_FLAG) and execute(
                    "llc-22", *flags, "-run-pass=none", test, "-o", "-").returncode:
                fault = None
            elif fault:
                where += ": " + ours.stderr.partition("\n")[0].partition("error: ")[2]
            found.lines.append((
                fault or (PASSES if passes else "llc-22 fails too" if not llc_passes else "refused"
                          if "failedISel:      true" in ours.stdout else "CHECK lines differ"),
                where))
            if ours.returncode == 0 and tuple(flags) not in seen:
                seen.add(tuple(flags))
                sorted_out = sort_functions(test, flags, ours.stdout, scratch / "selected.mir")
                found.functions += [(each, f"{where} {name}") for name, each in sorted_out.items()]
    return found


def report(title: str, outcomes: list[str], found: list[tuple[str, str]], shown: list[str]) -> None:
    counts = Counter(outcome for outcome, _ in found)
    print(f"{len(found)} {title}")
    for outcome in outcomes:
        print(f"{counts[outcome]:8} {outcome}")
        if outcome in shown:
            for where in (where for each, where in found if each == outcome):
                print(f"           {where}")


def main() -> None:
    parser = argparse.ArgumentParser(prog="utils/llvm-tests", description=__doc__)
    parser.add_argument("--tree", type=Path, help="the llvm folder of a source tree "
                        "(default: LLVM 19's, from Debian)")
    parser.add_argument("--target", choices=FOLDERS, action="append", help="only this one")
    parser.add_argument("--filter", default="", metavar="REGEX", help="only files that match")
    parser.add_argument("--show", action="append", default=[], metavar="OUTCOME",
                        choices=[*LINE_OUTCOMES, *FUNCTION_OUTCOMES], help="list these")
    options = parser.parse_args()
    root = (options.tree or fetch_llvm_tree()) / "test/CodeGen"
    tests = [test for target in options.target or FOLDERS
             for test in sorted((root / FOLDERS[target][0]).glob(FOLDERS[target][1]))
             if re.search(options.filter, test.name)]
    if not tests:
        raise Failure(f"there is no such test under {root}")
    with ThreadPoolExecutor(2) as pool:
        results = list(pool.map(judge, tests))
    lines = [each for result in results for each in result.lines]
    functions = [each for result in results for each in result.functions]
    faults = [BAD_FLAG, UNREAD, REFUTED]
    report("RUN lines", LINE_OUTCOMES, lines, options.show + faults)
    report("functions, on the processors that Tessel has", FUNCTION_OUTCOMES, functions,
           options.show + faults)
    if any(outcome in faults for outcome, _ in lines + functions):
        raise Failure("a test is lost to the reader or to a flag, or a function is refuted")


if __name__ == "__main__":
    run_script(main)
