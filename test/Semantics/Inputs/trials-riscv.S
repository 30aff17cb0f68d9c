// Reads records until there are none, and writes each back after calling the function, from f0 on,
// whose number it starts with.
#define RECORD_SIZE 80
#define SYSTEM_READ 63
#define SYSTEM_WRITE 64
#define SYSTEM_EXIT 93

.macro transfer call, file
  li a7, \call
  li a0, \file
  lla a1, record
  li a2, RECORD_SIZE
  ecall
.endm

.globl _start
_start:
  transfer SYSTEM_READ, 0
  blez a0, done
  lla a0, record
  lw t0, 0(a0)
  slli t0, t0, 2
  lla t1, functions
  add t1, t1, t0
  jalr t1
  transfer SYSTEM_WRITE, 1
  j _start
done:
  li a7, SYSTEM_EXIT
  ecall

.altmacro
.macro entry number
  j f\number
.endm
functions:
.set count, 0
.rept COUNT
  entry %count
  .set count, count + 1
.endr

.bss
.balign 8
record:
  .zero RECORD_SIZE
