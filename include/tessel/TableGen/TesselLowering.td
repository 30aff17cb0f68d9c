// What lowering a SelectionDAG cannot learn from a target's rules. See docs/dag.md.
#ifndef TESSEL_LOWERING_TD
#define TESSEL_LOWERING_TD

// A table holds each as a setting that no function changes.
class LoweringFact<string key, list<string> items>
    : FunctionSettingIs<"lowering." # key, !interleave(items, ",")>;

class AddressSpaceFact<string key, list<int> spaces>
    : LoweringFact<key, !foreach(space, spaces, !cast<string>(space))>;

// A load from one of these address spaces may differ between lanes even if its address does not.
class DivergentLoads<list<int> spaces> : AddressSpaceFact<"divergentLoads", spaces>;

// Here an access needs no more alignment than the narrowest legal integer. Elsewhere it needs that
// of its size.
class WordAligned<list<int> spaces> : AddressSpaceFact<"wordAligned", spaces>;

// These intrinsics give all lanes one result. Any other is taken to be divergent.
class UniformIntrinsics<list<string> names> : LoweringFact<"uniformIntrinsics", names>;

// The intrinsic that moves a word which all lanes have to the uniform bank.
class UniformRead<string name> : LoweringFact<"uniformRead", [name]>;

#endif // TESSEL_LOWERING_TD
