// However many addresses a block uses, each is computed once. So the code does not depend on where
// in memory the compiler's own objects lie.
// RUN: clang --target=riscv64-linux-gnu -O1 -fno-pic -S -emit-llvm %s -o %t.ll
// RUN: %strict %llc -riscv-enable-global-merge=0 -stop-before=finalize-isel %t.ll -o - \
// RUN:   | grep -c 'LUI .*@slot' | grep -x 256

#define FOUR(X, n) X(n##0) X(n##1) X(n##2) X(n##3)
#define SIXTEEN(X, n) FOUR(X, n##0) FOUR(X, n##1) FOUR(X, n##2) FOUR(X, n##3)
#define SIXTY_FOUR(X, n) SIXTEEN(X, n##0) SIXTEEN(X, n##1) SIXTEEN(X, n##2) SIXTEEN(X, n##3)
#define ALL(X) SIXTY_FOUR(X, 0) SIXTY_FOUR(X, 1) SIXTY_FOUR(X, 2) SIXTY_FOUR(X, 3)

#define DEFINE(n) int slot##n;
#define TAKE(n) take(&slot##n);

ALL(DEFINE)
void take(int *);

void twice(void) { ALL(TAKE) ALL(TAKE) }
