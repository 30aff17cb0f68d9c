// What choosing banks needs to know of a processor whose lanes run in step. See docs/lanes.md.
#ifndef TESSEL_LANES_TD
#define TESSEL_LANES_TD

include "TesselLowering.td"

// The banks for one value of the wave, for a value of each lane, and for a bit of each lane; and the
// register that says which lanes are active.
class LaneBanks<RegisterBank scalar, RegisterBank vector, RegisterBank mask, Register active>
    : LookupRows<"laneBanks", [(ops scalar, vector, mask, active)]>;

class WaveSize<int lanes, Predicate when> : LookupRows<"waveSizes", [(ops when, lanes)]>;

// The branches that part lanes. Lanes that `if` or `else` turns off wait at its target, and those
// that `loop` turns off wait at its other successor.
class LaneBranches<Instruction if_, Instruction else_, Instruction loop>
    : LookupRows<"laneBranches", [(ops if_, else_, loop)]>;

// The intrinsics that give the bits of the active lanes in which a condition holds; that give each
// lane its own bit; that add to the lanes which have left a loop; and that turn lanes on again.
class LaneIntrinsics<string toBits, string fromBits, string leave, string join>
    : LookupRows<"laneIntrinsics", [(ops toBits, fromBits, leave, join)]>;

// These inputs, counted from zero, must be in the scalar bank. The program promises that all lanes
// agree on them.
class UniformArguments<list<string> names, list<int> inputs>
    : LookupRows<"uniformArguments", !listflatten(!foreach(name, names,
                                                           !foreach(i, inputs, (ops name, i))))>;

// These must be scalar too, but where lanes differ the instruction runs once for each value.
class LoopedOperands<list<Instruction> instructions, list<int> inputs>
    : LookupRows<"loopedOperands", !listflatten(!foreach(each, instructions,
                                                         !foreach(i, inputs, (ops each, i))))>;
class LoopedArguments<list<string> names, list<int> inputs>
    : LookupRows<"loopedArguments", !listflatten(!foreach(name, names,
                                                          !foreach(i, inputs, (ops name, i))))>;

// Only the vector unit has these. A uniform result goes back to the scalar bank if that lets a user
// stay there.
class ReadBack<list<Instruction> instructions>
    : LookupRows<"readBack", !foreach(each, instructions, (ops each))>;

// Such a loop around a call takes in all from the first of these to the second.
class CallFrame<Instruction open, Instruction close> : LookupRows<"callFrame", [(ops open, close)]>;

// The scalar unit does not see the kernel's own stores. So it loads only from the constant spaces,
// and from the others what is invariant or has the flag that says that no store comes first.
multiclass ScalarMemory<list<int> constant, list<int> others, string unclobberedFlag> {
  def : LookupRows<"scalarLoads", !listconcat(!foreach(space, constant, (ops space, 1)),
                                              !foreach(space, others, (ops space, 0)))>;
  def : LookupRows<"unclobberedFlag", [(ops unclobberedFlag)]>;
}

#endif // TESSEL_LANES_TD
