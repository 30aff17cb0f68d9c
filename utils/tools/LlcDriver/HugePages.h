// Page faults would otherwise take a fifth of the time that a small file's selection does.
#pragma once

namespace tessel {

/// Asks for the heap to be mapped in huge pages. It sets the whole process's
/// allocator, so it is for a tool's start and not for a library. Nothing depends on its success.
void preferHugePages();

} // namespace tessel
