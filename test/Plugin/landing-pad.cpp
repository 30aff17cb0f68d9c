// A constant that feeds a landing pad's phi must be made before the call that throws.
// RUN: %strict TESSEL_COMBINE=1 %clang %linux --driver-mode=g++ -O2 %s -o %t && qemu-riscv64 -cpu
// rv64,zbb=true %t | FileCheck %s CHECK: 100001 200002 0 CHECK: open read close done

extern "C" int printf(const char *, ...);
__attribute__((noinline)) void step(int n, int failAt) {
  if (n == failAt)
    throw n;
}
__attribute__((noinline)) const char *where(int failAt) {
  const char *stage = "open";
  try {
    step(1, failAt);
    stage = "read";
    step(2, failAt);
    stage = "close";
    step(3, failAt);
  } catch (...) {
    return stage;
  }
  return "done";
}
__attribute__((noinline)) long code(int failAt) {
  long status = 100001;
  try {
    step(1, failAt);
    status = 200002;
    step(2, failAt);
  } catch (...) {
    return status;
  }
  return 0;
}
int main() {
  printf("%ld %ld %ld\n", code(1), code(2), code(3));
  printf("%s %s %s %s\n", where(1), where(2), where(3), where(4));
}
