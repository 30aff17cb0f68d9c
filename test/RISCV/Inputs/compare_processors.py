"""Selects one file for each processor, profile and extension that clang knows, by its name and by
the features that clang gives it. Both must give the same."""
import re
import subprocess
import sys

PROFILES = ["rva20s64", "rva20u64", "rva22s64", "rva22u64", "rva23s64", "rva23u64", "rvb23s64",
            "rvb23u64", "rvi20u32", "rvi20u64", "rvm23u32"]
EXTENSIONS = ["b", "q", "v", "zabha", "zacas", "zfa", "zfh", "zk", "zve32f", "zvfh"]


def run(*command):
    return subprocess.run(command, capture_output=True, text=True)


def ask_clang(flag):
    for bits in (64, 32):
        done = run("clang", f"--target=riscv{bits}", "-menable-experimental-extensions", flag,
                   "--print-enabled-extensions")
        if done.returncode == 0:
            stable, _, experimental = done.stdout.partition("Experimental")
            return [prefix + name
                    for prefix, text in (("+", stable), ("+experimental-", experimental))
                    for name in re.findall(r"^    ([a-z]\w*)", text, re.MULTILINE)]
    # A name that is only for tuning has no extensions.
    return []


def select(flag):
    done = run("tessel-llc", "-mtriple=riscv64", "-global-isel-abort=0", flag, sys.argv[1])
    assert done.returncode == 0 and "ADD" in done.stdout, done.stderr
    return done.stdout


listed = run("clang", "--target=riscv64", "--print-supported-cpus").stderr
names = [(f"-mcpu={name}",) * 2 for name in re.findall(r"^\t(\S+)", listed, re.MULTILINE)]
names += [(f"-march={name}", "-mattr=+" + "experimental-" * (name == "rvm23u32") + name)
          for name in PROFILES]
names += [(f"-march=rv64i_{name}", f"-mattr=+{name}") for name in EXTENSIONS]
results = set()
for theirs, ours in names:
    results.add(selected := select(ours))
    if selected != select("-mattr=" + ",".join(ask_clang(theirs))):
        print(ours, "differs")
print(len(names), "compared,", len(results), "results")
