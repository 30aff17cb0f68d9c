"""Runs each `sh` block of a page in the current folder, and holds it to the `text` block after it.

Each line of a `text` block must be part of a line that the commands print, in the same order.
"""

import re
import subprocess
import sys
from pathlib import Path

printed = iter([])
for kind, block in re.findall(r"^```(sh|text)\n(.*?)^```$", Path(sys.argv[1]).read_text(),
                              re.MULTILINE | re.DOTALL):
    if kind == "sh":
        done = subprocess.run(["bash", "-euo", "pipefail", "-c", block], text=True, check=False,
                              stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
        if done.returncode:
            sys.exit(f"these commands failed:\n{block}\n{done.stdout}")
        printed = iter(done.stdout.splitlines())
        continue
    for expected in block.splitlines():
        if not any(expected in line for line in printed):
            sys.exit(f"'{expected}' is missing from:\n{done.stdout}")
