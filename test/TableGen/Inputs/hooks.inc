// What a target declares before it includes its generated table.
#include "tessel/MatchTable/Hook.h"

bool isPrime(int64_t);
bool pickBase(tessel::HookCall &);

#include GENERATED
