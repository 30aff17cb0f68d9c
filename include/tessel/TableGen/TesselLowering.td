// What lowering cannot learn from a target's rules. See docs/dag.md and docs/lanes.md.
#ifndef TESSEL_LOWERING_TD
#define TESSEL_LOWERING_TD

// A load from one of these address spaces may differ between lanes even if its address does not.
class DivergentLoads<list<int> spaces>
    : LookupRows<"divergentLoads", !foreach(space, spaces, (ops space))>;

// Here an access needs no more alignment than the narrowest legal integer. Elsewhere it needs that
// of its size.
class WordAligned<list<int> spaces>
    : LookupRows<"wordAligned", !foreach(space, spaces, (ops space))>;

// These intrinsics give all lanes one result, and these give one to lanes whose arguments agree.
// Any other is taken to be divergent.
class UniformIntrinsics<list<string> names>
    : LookupRows<"uniformIntrinsics", !foreach(name, names, (ops name))>;
class LaneWiseIntrinsics<list<string> names>
    : LookupRows<"laneWiseIntrinsics", !foreach(name, names, (ops name))>;

// Likewise, whatever memory these generic instructions read.
class LaneWiseInstructions<list<Instruction> instructions>
    : LookupRows<"laneWiseInstructions", !foreach(each, instructions, (ops each))>;

// The intrinsic that moves a word which all lanes have to the uniform bank.
class UniformRead<string name> : LookupRows<"uniformRead", [(ops name)]>;

#endif // TESSEL_LOWERING_TD
