// A constant that feeds a landing pad's phi must be made before the call that throws.
// RUN: %strict TESSEL_COMBINE=1 %clang %linux --driver-mode=g++ -O2 %s -o %t
// RUN: qemu-riscv64 -cpu rv64,zbb=true %t | FileCheck %s

// CHECK: 100001 200002 0
// CHECK: open read close done

extern "C" int printf(const char *, ...);
__attribute__((noinline)) void step(int N, int FailAt) {
  if (N == FailAt)
    throw N;
}
__attribute__((noinline)) const char *where(int FailAt) {
  const char *Stage = "open";
  try {
    step(1, FailAt);
    Stage = "read";
    step(2, FailAt);
    Stage = "close";
    step(3, FailAt);
  } catch (...) {
    return Stage;
  }
  return "done";
}
__attribute__((noinline)) long code(int FailAt) {
  long Status = 100001;
  try {
    step(1, FailAt);
    Status = 200002;
    step(2, FailAt);
  } catch (...) {
    return Status;
  }
  return 0;
}
int main() {
  printf("%ld %ld %ld\n", code(1), code(2), code(3));
  printf("%s %s %s %s\n", where(1), where(2), where(3), where(4));
}
