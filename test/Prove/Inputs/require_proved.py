"""Reads tessel-prove's counts, and fails unless 95% of each of the main kinds are proved."""

import sys

rows = {words[0]: words[1:] for words in map(str.split, sys.stdin) if words}
for kind in ["integer", "compare", "conversion", "addressing"]:
    proved, refuted, _for_other_processors, timed_out, unmodelled = map(int, rows[kind])
    total = proved + refuted + timed_out + unmodelled
    if proved == 0 or proved < 0.95 * total:
        sys.exit(f"only {proved} of {total} {kind} rules are proved")
