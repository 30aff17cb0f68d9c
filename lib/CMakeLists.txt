# Each library depends only on those above it, and none knows a target.
add_subdirectory(MIR)
add_subdirectory(Analysis)
add_subdirectory(MatchTable)
add_subdirectory(Select)
add_subdirectory(Embed)
add_subdirectory(Explain)
add_subdirectory(Semantics)
add_subdirectory(Prove)
