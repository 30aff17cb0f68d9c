// Branches, calls, barriers and machine state. Most of the pseudos come already selected.

def Block : Operand<OtherVT>;

// Is observed as an event of this name, with these operands.
class Event<string name, string operands = "">
    : Means<"effect(\"" # name # "\"" # !if(!empty(operands), "", ", ") # operands # ")">;

let isTerminator = true in {
  let isBarrier = true in {
    def S_BRANCH : Inst<(outs), (ins Block:$target)>, Means<"branch(1, $target)">;
    let isReturn = true in {
      let hasSideEffects = true in
      def S_ENDPGM : Inst<(outs), (ins i32imm:$code)>, Event<"end", "$code">;
      def SI_RETURN : Inst<(outs), (ins)>, Event<"return">;
      def SI_RETURN_TO_EPILOG : Inst<(outs), (ins variable_ops)>,
          Means<[{ operand_count ? effect("epilog", inputs) : effect("epilog") }]>;
      let isCall = true, isConvergent = true in
      def SI_TCRETURN : Inst<(outs), (ins CCR_SGPR_64:$target, unknown:$callee, i32imm:$delta)>,
                        Event<"tail call", "$target, $delta">;
    }
  }
  let Uses = [SCC] in {
    def S_CBRANCH_SCC0 : Inst<(outs), (ins Block:$target)>, Means<"branch(!SCC, $target)">;
    def S_CBRANCH_SCC1 : Inst<(outs), (ins Block:$target)>, Means<"branch(SCC, $target)">;
  }
  let Uses = [VCC] in
  def S_CBRANCH_VCCNZ : Inst<(outs), (ins Block:$target)>,
                        Means<"branch(trunc(VCC, wave_size) != 0, $target)">;
}
def : IntrinsicMeans<"endpgm", Event<"end", "0">.Meaning>;

// Each of these is an event, which changes the active lanes only where a whole wave runs.
let hasSideEffects = true, Defs = [EXEC, SCC], Uses = [EXEC] in {
  let isTerminator = true in {
    def SI_IF : Inst<(outs LaneMask:$saved), (ins LaneMask:$lanes, Block:$target)>, Means<[{
      $saved = effect_value("if", wave_size, $lanes & active_lanes);
      branch(effect_value("if", 1), $target)
    }]>;
    def SI_ELSE : Inst<(outs LaneMask:$saved), (ins LaneMask:$lanes, Block:$target)>, Means<[{
      $saved = effect_value("else", wave_size, $lanes);
      branch(effect_value("else", 1), $target)
    }]>;
    def SI_LOOP : Inst<(outs), (ins LaneMask:$done, Block:$target)>,
                  Means<[{ branch(effect_value("loop", 1, $done), $target) }]>;
  }
  let mayLoad = true, mayStore = true in
  def SI_END_CF : Inst<(outs), (ins LaneMask:$saved)>, Event<"join", "$0">;
}
def : IntrinsicMeans<"end.cf", SI_END_CF.Meaning>;

let Defs = [SCC] in {
  def SI_IF_BREAK : Inst<(outs LaneMask:$dst), (ins LaneMask:$leaving, LaneMask:$done)>,
                    Means<"$leaving & active_lanes | $done">;
  def SI_PC_ADD_REL_OFFSET : Inst<(outs SReg_64:$dst), (ins unknown:$low, unknown:$high)>,
                             Means<"concat($high[31:0], $low[31:0])">;
}
// The halves of an address, or of that of its entry in the global offset table.
foreach half = [["lo", "$symbol"], ["hi", "$symbol >> 32"]] in {
  foreach kind = ["rel32", "abs32"] in
    def : TargetFlagSemantics<"amdgpu-" # kind # "-" # half[0], half[1]>;
  def : TargetFlagSemantics<"amdgpu-gotprel32-" # half[0],
                            !subst("$symbol", [{unknown("got entry", 64, $symbol)}], half[1])>;
}
def : IntrinsicMeans<"if.break", "zext(to_mask($1)) | $2">;
def S_GETPC_B64_pseudo : Inst<(outs SReg_64:$dst), (ins)>, Means<[{ unknown("pc", 64) }]>;
def : IntrinsicMeans<"s.getpc", S_GETPC_B64_pseudo.Meaning>;
def : IntrinsicMeans<"groupstaticsize", "LocalMemorySize">;

let hasSideEffects = true in {
  let isCall = true, isConvergent = true in
  def SI_CALL : Inst<(outs SReg_64:$link), (ins SSrc64:$target, unknown:$callee, variable_ops)>,
                Means<[{ effect_value("call", 64, $target) }]>;
  let Defs = [SCC] in
  foreach name = ["UP", "DOWN"] in
    def ADJCALLSTACK#name : Inst<(outs), (ins i32imm:$size, i32imm:$extra)>,
                            Event<"stack " # !tolower(name), "$size, $extra">;

  def ATOMIC_FENCE : Inst<(outs), (ins i32imm:$ordering, i32imm:$scope)>,
                     Event<"fence", "$ordering, $scope">;
  let Uses = [EXEC, M0] in
  def S_SENDMSG : Inst<(outs), (ins i32imm:$message)>, Event<"message", "$message, M0">;

  let isConvergent = true in {
    def S_BARRIER : Inst<(outs), (ins)>, Event<"barrier">;
    def WAVE_BARRIER : Inst<(outs), (ins)>, Event<"wave barrier">;
    def SCHED_BARRIER : Inst<(outs), (ins i32imm:$mask)>, Event<"scheduling barrier", "$0">;
  }
  let mayLoad = true, mayStore = true in
  def SI_MASKED_UNREACHABLE : Inst<(outs), (ins)>, Event<"unreachable">;

  foreach name = ["nop", "sleep", "setprio", "waitcnt"] in
    def S_#!toupper(name) : Inst<(outs), (ins i32imm:$value)>, Event<name, "$0">;
  def S_MEMTIME : Inst<(outs SReg_64_XEXEC:$dst), (ins)>,
                  Means<[{ effect_value("cycle counter", 64) }]>;
  def S_MEMREALTIME : Inst<(outs SReg_64_XEXEC:$dst), (ins)>,
                      Means<[{ effect_value("steady counter", 64) }]>;
  let Uses = [MODE] in
  def S_GETREG_B32 : Inst<(outs SReg_32:$dst), (ins i32imm:$field)>, Means<"hardware_register($1)">;
}

// These intrinsics have the operands of their instructions.
foreach inst = [S_BARRIER, WAVE_BARRIER, SCHED_BARRIER, S_NOP, S_SLEEP, S_SETPRIO, S_WAITCNT,
                S_MEMTIME, S_MEMREALTIME, S_GETREG_B32] in
  def : IntrinsicMeans<!subst("_", ".", !tolower(!subst("_B32", "", !cast<string>(inst)))),
                       inst.Meaning>;
def : IntrinsicMeans<"unreachable", SI_MASKED_UNREACHABLE.Meaning>;
def : IntrinsicMeans<"s.sendmsg", Event<"message", "$0, $1">.Meaning>;

// A field is the number of a register, a first bit, and one less than a count of bits.
def : SemanticFunctions<[{
  hardware_register(field) = effect_value("hardware register", 32, field[15:0]);
  shader_cycles = concat(zext(20 - 1, 5), zext(0, 5), zext(29, 6));
}]>;
def : Semantics<[G_READCYCLECOUNTER], [{
  HasCycleRegister ? zext(hardware_register(shader_cycles)) :
                     effect_value("cycle counter", width($0))
}]>;

// An instruction with only immediates, which an intrinsic asks for by name.
class Hint<string intrinsic, int count, list<Predicate> predicates = [], bit convergent = false,
           string name = !toupper(!subst(".", "_", intrinsic)), list<Register> uses = []> {
  string Intrinsic = intrinsic;
  string Name = name;
  list<string> Operands = !foreach(i, !range(count), "value" # i);
  list<Predicate> Predicates = predicates;
  bit IsConvergent = convergent;
  list<Register> Uses = uses;
}
def : Hint<"sched.group.barrier", 3, [], true>;
def : Hint<"iglp.opt", 1, [], true>;
foreach name = ["sethalt", "incperflevel", "decperflevel"] in
  def : Hint<"s." # name, 1>;
def : Hint<"s.ttracedata.imm", 1, [Has<FeatureGFX10Insts>]>;
def : Hint<"s.dcache.inv", 0>;
def : Hint<"s.dcache.wb", 0, [Predicate<"HasRealTime">]>;
def : Hint<"buffer.wbinvl1", 0, [Predicate<"!FeatureGFX10Insts && !FeatureGFX940Insts">], uses = [EXEC]>;
foreach counter = ["bvh", "ds", "exp", "km", "load", "sample", "store"] in
  def : Hint<"s.wait." # counter # "cnt", 1, [HasSeparateCounters]>;
def : Hint<"s.barrier.signal", 1, [HasSplitBarriers], true, "S_BARRIER_SIGNAL_IMM">;
def : Hint<"s.barrier.wait", 1, [HasSplitBarriers], true>;
defvar Hints = !instances<Hint>();
foreach hint = Hints in {
  // A wave that waits only when all have signalled may as well wait for all to wait.
  defvar event = Event<!if(!eq(hint.Name, "S_BARRIER_WAIT"), "barrier", "hint " # hint.Intrinsic),
                       !interleave(!foreach(i, !range(hint.Operands), "$" # i), ", ")>.Meaning;
  let hasSideEffects = true, isConvergent = hint.IsConvergent, Uses = hint.Uses in
  def "" # hint.Name
      : Inst<(outs), !dag(ins, !listsplat(i32imm, !size(hint.Operands)), hint.Operands)>, Means<event>;
  def : IntrinsicMeans<hint.Intrinsic, event>;
}

let hasSideEffects = true in {
  let Uses = [EXEC, M0] in
  def S_SENDMSGHALT : Inst<(outs), (ins i32imm:$message)>, Event<"halting message", "$0, M0">;
  let Uses = [M0] in
  def S_TTRACEDATA : Inst<(outs), (ins)>, Event<"trace", "M0">;
  def S_SLEEP_VAR : Inst<(outs), (ins SSrc32:$time)>, Event<"sleep", "$0">;
  foreach size = [32, 64] in
    def S_SENDMSG_RTN_B#size
        : Inst<!dag(outs, [!cast<RegisterClass>("SReg_" # size)], ["dst"]), (ins i32imm:$message)>,
          Means<"answer($1)">;
  let Defs = [SCC] in
  def GET_SHADERCYCLESHILO : Inst<(outs SReg_64:$dst), (ins)>, Means<S_MEMTIME.Meaning>;
  let Defs = [MODE], Uses = [MODE] in
  def S_SETREG_B32 : Inst<(outs), (ins SReg_32:$value, i32imm:$field)>,
                     Means<[{ effect("set hardware register", $field[15:0], $value) }]>;
}
def : SemanticFunctions<[{
  answer(message) = effect_value("answer", width($0), message[7:0]);
  time_message = zext(131, 8);
}]>;
def : IntrinsicMeans<"s.sendmsghalt", Event<"halting message", "$0, $1">.Meaning>;
def : IntrinsicMeans<"s.ttracedata", Event<"trace", "$0">.Meaning>;
def : IntrinsicMeans<"s.sleep.var", S_SLEEP_VAR.Meaning>;
def : IntrinsicMeans<"s.sendmsg.rtn", "answer($1)">;
def : IntrinsicMeans<"s.setreg", [{ effect("set hardware register", $0[15:0], $1) }]>;
def : Semantics<[G_READSTEADYCOUNTER], [{
  HasReturningMessages ? answer(time_message) : effect_value("steady counter", width($0))
}]>;
