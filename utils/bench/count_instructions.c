// A plugin for QEMU that counts the instructions which a program executes. For each block of code
// it appends its function, its address, its length and how often it ran to the file that `out=`
// names.
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// Debian has no package with QEMU's header.
struct Translated;
struct Instruction;
size_t qemu_plugin_tb_n_insns(const struct Translated *);
uint64_t qemu_plugin_tb_vaddr(const struct Translated *);
struct Instruction *qemu_plugin_tb_get_insn(const struct Translated *, size_t);
const char *qemu_plugin_insn_symbol(const struct Instruction *);
void qemu_plugin_register_vcpu_tb_exec_inline(struct Translated *, int, void *, uint64_t);
void qemu_plugin_register_vcpu_tb_trans_cb(uint64_t, void (*)(uint64_t, struct Translated *));
void qemu_plugin_register_atexit_cb(uint64_t, void (*)(uint64_t, void *), void *);

int qemu_plugin_version = 1;

struct Block {
  const char *Function;
  uint64_t Address, Length, Runs;
  struct Block *Next;
};
static struct Block *Blocks;

static void addBlock(uint64_t Plugin, struct Translated *Code) {
  struct Block *Added = malloc(sizeof *Added);
  const char *Name = qemu_plugin_insn_symbol(qemu_plugin_tb_get_insn(Code, 0));
  *Added = (struct Block){Name && *Name ? Name : "?", qemu_plugin_tb_vaddr(Code),
                          qemu_plugin_tb_n_insns(Code), 0, Blocks};
  Blocks = Added;
  qemu_plugin_register_vcpu_tb_exec_inline(Code, /*add*/ 0, &Added->Runs, 1);
}

static void report(uint64_t Plugin, void *Path) {
  FILE *Out = fopen(Path, "a");
  for (const struct Block *Each = Blocks; Out && Each; Each = Each->Next)
    fprintf(Out, "%s %" PRIx64 " %" PRIu64 " %" PRIu64 "\n", Each->Function, Each->Address,
            Each->Length, Each->Runs);
  if (!Out || fclose(Out) != 0)
    abort();
}

int qemu_plugin_install(uint64_t Plugin, const void *Info, int Count, char **Arguments) {
  if (Count != 1 || strncmp(Arguments[0], "out=", 4) != 0)
    return 1;
  qemu_plugin_register_vcpu_tb_trans_cb(Plugin, addBlock);
  qemu_plugin_register_atexit_cb(Plugin, report, strdup(Arguments[0] + 4));
  return 0;
}
