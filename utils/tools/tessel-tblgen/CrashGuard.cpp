#include "CrashGuard.h"

#include <csignal>
#include <tuple>
#include <unistd.h>
#include <vector>

namespace tessel {

static llvm::StringRef LastWords;

static void exitWithLastWords(int) {
  std::ignore = write(STDERR_FILENO, LastWords.data(), LastWords.size());
  _exit(1);
}

void runOrExitOnCrash(llvm::StringRef Message, llvm::function_ref<void()> Run) {
  LastWords = Message;
  // The handler needs a stack of its own, since the usual one is what has run out.
  std::vector<char> Spare(size_t{64} << 10);
  stack_t Stack = {};
  stack_t OldStack = {};
  Stack.ss_sp = Spare.data();
  Stack.ss_size = Spare.size();
  sigaltstack(&Stack, &OldStack);
  struct sigaction Action = {};
  struct sigaction OldAction = {};
  Action.sa_handler = exitWithLastWords;
  Action.sa_flags = SA_ONSTACK;
  sigaction(SIGSEGV, &Action, &OldAction);
  Run();
  sigaction(SIGSEGV, &OldAction, nullptr);
  sigaltstack(&OldStack, nullptr);
}

} // namespace tessel
