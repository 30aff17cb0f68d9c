"""Reads selected MIR as text, and changes what one instruction means."""

import random
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

INSTRUCTION = re.compile(r"( +(?:(.*?) = )?(?:[a-z-]+ )*)([A-Z]\w*) ?(.*?)( :: .*)?$")
VIRTUAL = re.compile(r"%\d+")
NUMBER = re.compile(r"-?\d+$")

# Each replacement takes the same operands, and computes something else even from small numbers.
OTHER_OPCODES = [(re.compile(old + "$"), new) for old, new in [
    # RISC-V
    (r"ADD(W?)", r"SUB\1"), (r"(?:SUB|MUL)(W?)", r"ADD\1"), (r"X?OR(I?)", r"AND\1"),
    (r"AND(I?)", r"OR\1"), (r"SLL(I?W?)", r"SRL\1"), (r"SR[LA](I?W?)", r"SLL\1"),
    (r"DIV(U?W?)", r"REM\1"), (r"REM(U?W?)", r"DIV\1"), (r"MULHU?", "MUL"),
    (r"MIN(U?)", r"MAX\1"), (r"MAX(U?)", r"MIN\1"), (r"SH[23]ADD(_UW|)", r"SH1ADD\1"),
    (r"BEQ", "BNE"), (r"BNE", "BEQ"), (r"BLT(U?)", r"BGE\1"), (r"BGE(U?)", r"BLT\1"),
    (r"([LS])D", r"\1W"), (r"([LS])W(U?)", r"\1H\2"), (r"([LS])B(U?)", r"\1H\2"),
    (r"FADD_(.)", r"FSUB_\1"), (r"F(?:SUB|MUL|DIV)_(.)", r"FADD_\1"), (r"FMADD_(.)", r"FMSUB_\1"),
    # AMDGPU
    (r"([SV])_ADD((?:_CO)?_[IU]32(?:_e64)?|_F32_e64)", r"\1_SUB\2"),
    (r"([SV])_SUB((?:_CO)?_[IU]32(?:_e64)?|_F32_e64)", r"\1_ADD\2"),
    (r"V_MUL_(F32_e64|F64_e64)", r"V_ADD_\1"), (r"V_ADDC_U32_e64", "V_SUBB_U32_e64"),
    (r"S_MUL_I32", "S_MUL_HI_U32"), (r"V_MUL_LO_U32_e64", "V_MUL_HI_U32_e64"),
    (r"([SV])_X?OR(_B32(?:_e64)?|_B64)", r"\1_AND\2"),
    (r"([SV])_AND(_B32(?:_e64)?|_B64)", r"\1_OR\2"),
    (r"([SV])_LSHL((?:REV)?_B\d+.*)", r"\1_LSHR\2"),
    (r"([SV])_LSHR((?:REV)?_B\d+.*)", r"\1_LSHL\2"),
    (r"([SV])_MIN(_[IUF]\d+.*)", r"\1_MAX\2"), (r"([SV])_MAX(_[IUF]\d+.*)", r"\1_MIN\2"),
    (r"([SV]_CMP)_L[TE](_[IUF]\d+.*)", r"\1_GT\2"), (r"([SV]_CMP)_G[TE](_[IUF]\d+.*)", r"\1_LT\2"),
    (r"([SV]_CMP)_(?:NE|LG)(_U\d+.*)", r"\1_EQ\2"), (r"V_CMP_EQ(_U\d+.*)", r"V_CMP_NE\1"),
    (r"(.*_STORE)_DWORD((?:_[A-Z0-9]+)?)", r"\1_SHORT\2"),
]]

# Those whose first two registers cannot change places.
ORDERED = re.compile(
    r"(SUBW?|S(LL|RL|RA)W?|SLTU?|(DIV|REM)U?W?|B(LT|GE)U?|SH\dADD(_UW)?|ANDN|ORN|S[BHWD]"
    r"|F(SUB|DIV|LT|LE)_[SD]"
    r"|[SV]_(SUB|LSHL|LSHR|ASHR|CMP_[LG][TE]|CSELECT|CNDMASK|ALIGNBIT|BFE|BFI)\w*)$")

# Those whose last operand is a value.
WITH_IMMEDIATE = re.compile(
    r"(ADDIW?|ANDI|ORI|XORI|S(LL|RL|RA)IW?|SLTIU?|RORIW?|LUI"
    r"|[SV]_MOV_B(32|64)(_e32|_PSEUDO|_IMM_PSEUDO)?)$")
FIELD_LIMITS = {31, 63, 2047, 0xfffff}

# Where the offset of an access stands among its operands, from the end.
OFFSETS = [(re.compile(pattern + "$"), place) for pattern, place in [
    (r"F?[LS][BHWD]U?", -1),
    (r"(GLOBAL|FLAT|SCRATCH)_(LOAD|STORE|ATOMIC)_\w+|S_LOAD_\w+_IMM(_ec)?|DS_(READ|WRITE)\w+", -2),
    (r"BUFFER_(LOAD|STORE)_\w+", -3),
]]


@dataclass(frozen=True, eq=False)
class Document:
    module: str
    text: str


@dataclass(frozen=True)
class Instruction:
    line: int
    head: str
    results: str
    opcode: str
    operands: tuple[str, ...]
    implicit: tuple[str, ...]
    memory: str

    def text(self) -> str:
        return f"{self.head}{self.opcode} {', '.join(self.operands + self.implicit)}{self.memory}"

    def with_operands(self, changes: dict[int, str]) -> "Instruction":
        operands = list(self.operands)
        for place, operand in changes.items():
            operands[place] = operand
        return replace(self, operands=tuple(operands))

    def has_effect(self) -> bool:
        return not VIRTUAL.search(self.results) or "store" in self.memory.split(" from ")[0] or (
            self.opcode.startswith("SI_") and "implicit-def $exec" in self.implicit)


def split_file(path: Path) -> dict[str, Document]:
    """The functions of a file, by name."""
    # Each definition gives its register's class too, and there a mutation can change it.
    text = re.sub(r"^registers:\n(  - .*\n)*", "", path.read_text(encoding="latin-1"),
                  flags=re.MULTILINE)
    parts = re.split(r"^(?=---)", text, flags=re.MULTILINE)
    module = "".join(part for part in parts if part.startswith("--- |"))
    return {name[1]: Document(module, part) for part in parts
            if (name := re.search(r"^name: +(\S+)", part, re.MULTILINE))}


def read_blocks(text: str) -> Iterator[tuple[str, list[str], list[Instruction]]]:
    """Each block's number, the blocks that it lists or names, and its instructions."""
    lines = text.split("\n")
    starts = [(index, label[1]) for index, line in enumerate(lines)
              if (label := re.match(r" +bb\.(\d+)", line))]
    for (start, number), (end, _) in zip(starts, [*starts[1:], (len(lines), "")]):
        instructions = []
        for index in range(start + 1, end):
            if found := INSTRUCTION.match(lines[index]):
                operands = found[4].split(", ") if found[4] else []
                explicit = tuple(each for each in operands if not each.startswith("implicit"))
                instructions.append(Instruction(index, found[1], found[2] or "", found[3], explicit,
                                                tuple(operands[len(explicit):]), found[5] or ""))
        yield number, [each for line in lines[start:end] if "PHI " not in line
                       for each in re.findall(r"%bb\.(\d+)", line)], instructions


def find_live(text: str) -> list[Instruction]:
    """The reachable instructions that have an effect, or whose results lead to one."""
    blocks = {number: (successors, body) for number, successors, body in read_blocks(text)}
    reached, waiting = set(), list(blocks)[:1]
    while waiting:
        if (number := waiting.pop()) not in reached:
            reached.add(number)
            waiting += blocks[number][0]
    code = [each for number, (_, body) in blocks.items() if number in reached for each in body
            if not each.opcode.startswith("DBG_")]
    definitions = {name: each for each in code for name in VIRTUAL.findall(each.results)}
    live, pending = set(), [each for each in code if each.has_effect()]
    while pending:
        if (each := pending.pop()).line not in live:
            live.add(each.line)
            pending += [definitions[name] for name in VIRTUAL.findall(" ".join(each.operands))
                        if name in definitions]
    return [each for each in code if each.line in live]


def change_opcode(old: Instruction, _: random.Random) -> Instruction | None:
    for pattern, template in OTHER_OPCODES:
        if found := pattern.match(old.opcode):
            return replace(old, opcode=found.expand(template))
    return None


def swap_operands(old: Instruction, _: random.Random) -> Instruction | None:
    places = [place for place, each in enumerate(old.operands) if VIRTUAL.search(each)][:2]
    if not ORDERED.match(old.opcode) or len({old.operands[place] for place in places}) != 2:
        return None
    first, second = places
    return old.with_operands({first: old.operands[second], second: old.operands[first]})


def read_number(old: Instruction, place: int) -> int | None:
    if len(old.operands) < -place or not NUMBER.match(old.operands[place]):
        return None
    return int(old.operands[place])


def change_immediate(old: Instruction, _: random.Random) -> Instruction | None:
    """Adds one, or takes one away at the top of a field, so that the instruction stays valid."""
    value = read_number(old, -1)
    if value is None or not WITH_IMMEDIATE.match(old.opcode):
        return None
    return old.with_operands({-1: str(value - 1 if value in FIELD_LIMITS else value + 1)})


def change_offset(old: Instruction, choose: random.Random) -> Instruction | None:
    for pattern, place in OFFSETS:
        if pattern.match(old.opcode) and (value := read_number(old, place)) is not None:
            return old.with_operands({place: str(value ^ 4 << choose.randrange(4))})
    return None


def change_lanes(old: Instruction, _: random.Random) -> Instruction | None:
    """Leaves lanes off after a join, or takes all lanes for the active ones."""
    if old.opcode == "SI_END_CF":
        return replace(old, opcode="S_NOP", operands=("0",), implicit=())
    places = [place for place, each in enumerate(old.operands) if each.startswith("$exec")]
    return old.with_operands({places[0]: "-1"}) if places and old.opcode != "COPY" else None


def change_bank(old: Instruction, _: random.Random) -> Instruction | None:
    """Gives all lanes one value where each had its own."""
    if old.opcode != "PHI" or not old.results.endswith(":vgpr_32"):
        return None
    return replace(old, head=old.head.replace(":vgpr_32", ":sreg_32"))


MUTATORS: dict[str, Callable[[Instruction, random.Random], Instruction | None]] = {
    "opcode": change_opcode,
    "swapped operands": swap_operands,
    "immediate": change_immediate,
    "offset": change_offset,
    "active lanes": change_lanes,
    "bank": change_bank,
}
