// Reads records until there are none, and writes each back after calling the function, from f0 on,
// whose number it starts with.
#define RECORD_SIZE 464
#define SYSTEM_READ 63
#define SYSTEM_WRITE 64
#define SYSTEM_EXIT 93

.macro transfer call, file
  mov x8, \call
  mov x0, \file
  mov x1, x19
  mov x2, RECORD_SIZE
  svc 0
.endm

.globl _start
_start:
  ldr x19, =record
  transfer SYSTEM_READ, 0
  cbz x0, done
  ldr x9, [x19]
  adr x10, functions
  add x10, x10, x9, lsl 2
  mov x0, x19
  blr x10
  transfer SYSTEM_WRITE, 1
  b _start
done:
  mov x8, SYSTEM_EXIT
  svc 0

.altmacro
.macro entry number
  b f\number
.endm
functions:
.set count, 0
.rept COUNT
  entry %count
  .set count, count + 1
.endr

.bss
.balign 16
record:
  .zero RECORD_SIZE
