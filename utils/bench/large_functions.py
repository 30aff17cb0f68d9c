"""Generic MIR that is large in one way, for each way that could make a selector slow."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass


@dataclass(frozen=True)
class Dialect:
    """How one target spells the few things that the generators need."""

    flags: tuple[str, ...]
    bank: str
    bits: int
    address_space: int
    condition: str
    argument: str
    call: str
    finish: str


# On both, rules ask for known bits: RISC-V's of masks and shift amounts, and those of Southern
# Islands of the base of each access to local memory.
DIALECTS = {
    "riscv": Dialect(("-mtriple=riscv64", "-mattr=+m,+b"), "gprb", 64, 0, "gprb(s64)", "$x10",
                     "PseudoCALLIndirect $x6", "PseudoRET"),
    "amdgpu": Dialect(("-mtriple=amdgcn-amd-amdhsa", "-mcpu=tahiti"), "vgpr", 32, 3, "vcc(s1)",
                      "$vgpr0", "$sgpr30_sgpr31 = SI_CALL $sgpr4_sgpr5, 0", "S_ENDPGM 0"),
}


class Writer:
    """Gathers the lines of a file, and counts its instructions."""

    def __init__(self, dialect: Dialect, size: int) -> None:
        self.dialect, self.size = dialect, size
        self.word = f"{dialect.bank}(s{dialect.bits})"
        self.pointer = f"{dialect.bank}(p{dialect.address_space})"
        self.lines: list[str] = []
        self.instructions = self.registers = self.block = 0

    def steps(self) -> Iterator[int]:
        """Counts from 1 until the file has its size."""
        step = 0
        while self.instructions < self.size:
            step += 1
            yield step

    def start_function(self, name: str = "large") -> str:
        """Returns its argument."""
        self.lines.append(f"---\nname: {name}\nlegalized: true\nregBankSelected: true\n"
                          "body: |\n  bb.0:")
        self.registers = self.block = 0
        return self.define(f"COPY {self.dialect.argument}")

    def start_block(self) -> None:
        self.block += 1
        self.lines.append(f"  bb.{self.block}:")

    def add(self, text: str) -> None:
        self.instructions += 1
        self.lines.append(f"    {text}")

    def define(self, text: str, kind: str = "") -> str:
        register = f"%{self.registers}"
        self.registers += 1
        self.add(f"{register}:{kind or self.word} = {text}")
        return register

    def constant(self, value: int) -> str:
        return self.define(f"G_CONSTANT i{self.dialect.bits} {value}")

    def branch_if_equal(self, left: str, right: str, block: int) -> None:
        condition = self.define(f"G_ICMP intpred(eq), {left}, {right}", self.dialect.condition)
        self.add(f"G_BRCOND {condition}, %bb.{block}")

    def address(self, base: str, offset: int) -> str:
        pointer = self.define(f"G_INTTOPTR {base}", self.pointer)
        return self.define(f"G_PTR_ADD {pointer}, {self.constant(offset)}", self.pointer)

    def access(self, verb: str) -> str:
        return f":: ({verb} (s{self.dialect.bits}), addrspace {self.dialect.address_space})"

    def load(self, address: str) -> str:
        return self.define(f"G_LOAD {address} {self.access('load')}")

    def store(self, value: str, address: str) -> None:
        self.add(f"G_STORE {value}, {address} {self.access('store')}")

    def observe(self, value: str) -> None:
        """Keeps the value alive, through rules that ask for its known bits."""
        shifted = self.define(f"G_LSHR {value}, {self.constant(1)}")
        amount = self.define(f"G_AND {shifted}, {self.constant(15)}")
        self.store(self.define(f"G_SHL {value}, {amount}"), self.address(shifted, 8))

    def finish_function(self, result: str) -> None:
        self.observe(result)
        self.add(self.dialect.finish)


def huge_block(out: Writer) -> None:
    argument = out.start_function()
    for step in out.steps():
        out.observe(out.define(f"G_ADD {argument}, {out.constant(step)}"))
    out.finish_function(argument)


def long_chain(out: Writer) -> None:
    """The first query of known bits reaches back through all of it."""
    older = newer = out.start_function()
    operations = ["G_ADD", "G_XOR", "G_SUB", "G_OR", "G_MUL", "G_AND"]
    for step in out.steps():
        older, newer = newer, out.define(f"{operations[step % len(operations)]} {newer}, {older}")
    out.finish_function(newer)


def copy_chain(out: Writer) -> None:
    """Each use of a constant is one more copy away from it."""
    value = out.start_function()
    copy = out.constant(5)
    for _ in out.steps():
        copy = out.define(f"COPY {copy}")
        value = out.define(f"G_XOR {value}, {copy}")
    out.finish_function(value)


def many_blocks(out: Writer) -> None:
    """A row of optional blocks within one loop, so all its values lie on one cycle."""
    argument = out.start_function()
    first = out.constant(0)
    out.start_block()
    value = head = out.define("G_PHI")
    head_line = len(out.lines) - 1
    for _ in out.steps():
        out.branch_if_equal(value, argument, out.block + 2)
        out.start_block()
        changed = out.define(f"G_ADD {value}, {out.constant(4)}")
        out.start_block()
        value = out.define(f"G_PHI {value}, %bb.{out.block - 2}, {changed}, %bb.{out.block - 1}")
    out.lines[head_line] += f" {first}, %bb.0, {value}, %bb.{out.block}"
    out.branch_if_equal(head, argument, 1)
    out.start_block()
    out.finish_function(value)


def wide_phis(out: Writer) -> None:
    """Every block may leave for one exit, whose phis have an operand for each."""
    argument = out.start_function()
    exit_block = out.size
    incoming = []
    for step in out.steps():
        value = out.constant(step * 4)
        out.branch_if_equal(argument, value, exit_block)
        incoming.append(f"{value}, %bb.{out.block}")
        out.start_block()
    incoming.append(f"{out.constant(0)}, %bb.{out.block}")
    out.lines.append(f"  bb.{exit_block}:")
    phis = [out.define("G_PHI " + ", ".join(order)) for order in (incoming, incoming[::-1])]
    out.finish_function(out.define("G_ADD " + ", ".join(phis)))


def loads_between_stores(out: Writer) -> None:
    """All the loads come first, and each is used only after all the others and many stores."""
    total = argument = out.start_function()
    count = out.size // 7
    out.store(argument, out.address(argument, 0))
    loaded = [out.load(out.address(argument, index % 200 * 8)) for index in range(count)]
    address = out.address(argument, 0)
    for value in loaded:
        extended = out.define(f"G_SEXT_INREG {value}, 16")
        total = out.define(f"G_ADD {total}, {extended}")
        out.store(total, address)
    out.finish_function(total)


def shared_constant(out: Writer) -> None:
    """Every instruction uses it. Some rules fold it, and some need it in a register."""
    value = out.start_function()
    constant = out.constant(5)
    operations = ["G_ADD", "G_MUL", "G_XOR", "G_SHL"]
    for step in out.steps():
        value = out.define(f"{operations[step % len(operations)]} {value}, {constant}")
    out.finish_function(value)


def small_functions(out: Writer) -> None:
    """Each takes its own address, which the reader must find among all their names."""
    for step in out.steps():
        argument = out.start_function(f"small{step}")
        out.define(f"G_GLOBAL_VALUE @small{step}", f"{out.dialect.bank}(p0)")
        out.finish_function(argument)


def many_calls(out: Writer) -> None:
    """One block, each instruction of which has an entry in `callSites`."""
    argument = out.start_function()
    for _ in out.steps():
        out.add(out.dialect.call)
    sites = [f"  - {{ bb: 0, offset: {offset} }}" for offset in range(1, out.instructions)]
    out.finish_function(argument)
    out.lines += ["callSites:", *sites]


def combines(out: Writer) -> None:
    """For -combine: needless masks and chains of offsets, all on one cycle of known bits."""
    argument = out.start_function()
    first = out.constant(0)
    mask = out.constant(0xffff)
    address = out.address(argument, 0)
    out.start_block()
    value = head = out.define("G_PHI")
    head_line = len(out.lines) - 1
    for _ in out.steps():
        value = out.define(f"G_AND {out.define(f'G_XOR {value}, {argument}')}, {mask}")
        value = out.define(f"G_AND {value}, {mask}")
        shared = out.define(f"G_PTR_ADD {address}, {out.constant(4)}", out.pointer)
        address = out.define(f"G_PTR_ADD {shared}, {out.constant(-4)}", out.pointer)
        # Once this has been erased as dead, the sum above it has one use.
        out.define(f"G_PTRTOINT {shared}")
    out.store(value, address)
    out.lines[head_line] += f" {first}, %bb.0, {value}, %bb.1"
    out.branch_if_equal(head, argument, 1)
    out.start_block()
    out.finish_function(value)


GENERATORS: dict[str, Callable[[Writer], None]] = {
    generator.__name__.replace("_", "-"): generator
    for generator in (huge_block, long_chain, copy_chain, many_blocks, wide_phis,
                      loads_between_stores, shared_constant, small_functions, many_calls,
                      combines)
}


def generate(shape: str, target: str, size: int) -> str:
    """A file of about that many instructions."""
    out = Writer(DIALECTS[target], size)
    GENERATORS[shape](out)
    return "\n".join(out.lines) + "\n"
