"""check.py PLUGIN FOLDER CPU [FEATURES]: takes each operation that a processor has through Tessel.

All must be selected, validated and passed by LLVM's verifier. Those that have one instruction must
get the one that SelectionDAG picks, with the same fields.
"""

import re
import subprocess
import sys
from collections import Counter
from pathlib import Path

sys.dont_write_bytecode = True
from accesses import write_accesses  # noqa: E402
from arithmetic import write_arithmetic  # noqa: E402
from buffers import write_buffers, write_images  # noqa: E402
from module import Module  # noqa: E402
from products import write_products  # noqa: E402

# What moves operands and results about, or waits for them.
PLUMBING = re.compile(
    r"(global|flat|scratch)_(?!.*lds)|buffer_.*(addr64|s3[23])|s_(load|waitcnt|nop|delay|clause"
    r"|wait_alu|mov|add|and|or|xor|lshl|setpc|endpgm|wqm|setprio|.*saveexec)"
    r"|v_(fmac?_|mov_b\d+(_e..)? |dual|accvgpr|and|or|lsh|perm_|pack|bf|align|readf|writel"
    r"|readl|add|cvt_f(16_f32|32_f16))|s_wait_[a-z_]*cnt")


def read_instructions(assembly):
    found = {}
    for name, body in re.findall(r"^(same_\w+):(.*?)^\.Lfunc_end", assembly, re.M | re.S):
        lines = [line.split(";")[0].strip() for line in re.findall(r"^\t([a-z].*)", body, re.M)]
        found[name] = Counter(hide_registers(line) for line in lines if not PLUMBING.match(line))
    return found


def hide_registers(line):
    line = re.sub(r"\b[vas]\[(\d+):(\d+)\]", lambda m: f"r*{int(m[2]) - int(m[1]) + 1}", line)
    line = re.sub(r"\b[vas]\d+(\.[lh])?|\bnull\b|(?<=r\*4, )0\b|_e32|_e64| wait_exp:\d", "", line)
    # An address may be in one tuple or in several registers.
    return re.sub(r"^(image\S+ [^,]*),.*?, r\*8(?= |,)(?!, r\*8)", r"\1", line)


def run(*command):
    done = subprocess.run(command, capture_output=True, text=True, errors="replace")
    if done.returncode:
        sys.exit(f"{' '.join(map(str, command))}\n{done.stderr[-3000:]}")
    return done.stdout


def write(path, cpu, features, *writers):
    module = Module(cpu, features)
    for writer in writers:
        writer(module)
    path.write_text(module.text())
    return path


def main(plugin, folder, cpu, features=""):
    target = ["-mtriple=amdgcn--", f"-mcpu={cpu}", f"-mattr={features}"]
    llc = ["llc", *target, "-amdgpu-atomic-optimizer-strategy=None", "-O1"]
    Path(folder).mkdir(parents=True, exist_ok=True)
    source = write(Path(folder, f"{cpu}{features}.ll"), cpu, features, write_buffers, write_images,
                   write_products, write_arithmetic, write_accesses)
    ours = read_instructions(run("env", "TESSEL_STRICT=1", *llc, f"-load-pass-plugin={plugin}",
                                 "-verify-machineinstrs", source, "-o", "-"))
    same = source.with_suffix(".same.bc")
    run("llvm-extract", "-rfunc=^same_", source, "-o", same)
    faults = [f"{name}: only Tessel has {[*ours[name] - theirs]}, "
              f"and only LLVM {[*theirs - ours[name]]}"
              for name, theirs in read_instructions(run(*llc, same, "-o", "-")).items()
              if theirs != ours[name]]
    if faults or not ours:
        sys.exit("\n".join(faults))
    generic = source.with_suffix(".mir")
    run(*llc, "-global-isel", "-stop-before=amdgpu-postlegalizer-combiner", source, "-o", generic)
    banks = source.with_suffix(".banks.mir")
    run("tessel-llc", *target, "-run-pass=regbankselect", generic, "-o", banks)
    run("tessel-llc", *target, "-combine", "-validate", "-filetype=null", banks)
    if cpu in ("gfx908", "gfx90a", "gfx942", "gfx950"):
        # LLVM's banks put sums in accumulator registers.
        write(source, cpu, features, write_products)
        run(*llc, "-global-isel", "-amdgpu-mfma-vgpr-form=0", "-stop-before=instruction-select",
            source, "-o", banks)
        run("tessel-llc", *target, "-validate", "-filetype=null", banks)
    print(f"{len(ours)} functions are as SelectionDAG's")


main(*sys.argv[1:])
