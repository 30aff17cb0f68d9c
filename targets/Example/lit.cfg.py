"""Lets lit run the tests in this folder, with Tessel's tools and FileCheck on PATH."""

import lit.formats

config = globals()["config"]
config.name = "Example"
config.test_format = lit.formats.ShTest()
config.suffixes = [".mir"]
