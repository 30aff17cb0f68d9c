"""mutate.py FROM TO [FILE OLD NEW]...: copies a description, with each OLD changed to NEW."""

import pathlib
import shutil
import sys

source, copy, *edits = sys.argv[1:]
shutil.copytree(source, copy, dirs_exist_ok=True)
for name, old, new in zip(edits[::3], edits[1::3], edits[2::3], strict=True):
    path = pathlib.Path(copy, name)
    text = path.read_text()
    if old not in text:
        sys.exit(f"{name} no longer has '{old}'")
    path.write_text(text.replace(old, new))
