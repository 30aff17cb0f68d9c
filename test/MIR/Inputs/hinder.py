"""Runs a command whose writes fail: hinder.py closed-pipe|full-disk COMMAND..."""

import os
import resource
import signal
import subprocess
import sys

kind, command = sys.argv[1], sys.argv[2:]
if kind == "closed-pipe":
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run(command, stdout=writer, stderr=subprocess.PIPE)
else:
    # Past this size, a write to a file fails part of the way, as on a disk that fills.
    def limit():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (16, 16))
    done = subprocess.run(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE,
                          preexec_fn=limit)
print(done.stderr.decode(), "exit ", done.returncode, sep="")
