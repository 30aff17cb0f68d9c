"""Configures lit. Tests call Tessel's tools, and LLVM's as oracles, by their plain names."""

import os
import sys

import lit.formats

config = globals()["config"]

config.name = "Tessel"
config.test_format = lit.formats.ShTest(execute_external=False)
config.suffixes = [".mir", ".td", ".ll", ".test"]
config.excludes = ["Inputs", "unit"]
config.test_source_root = os.path.dirname(__file__)
config.environment["PATH"] = os.pathsep.join(
    [config.tessel_tools_dir, config.llvm_tools_dir, config.environment["PATH"]])
if "TESSEL_COVERAGE" in os.environ:
    config.environment["TESSEL_COVERAGE"] = os.path.abspath(os.environ["TESSEL_COVERAGE"])
config.substitutions.append(("%root", os.path.dirname(config.test_source_root)))
config.substitutions.append(("%python", sys.executable))
config.substitutions.append(("%llvm_include", config.llvm_include_dir))
# Ahead of a command that must exit with 2, since it could not check everything.
config.substitutions.append(("%unchecked", """bash -c '"$@"; test $? = 2' --"""))
