tessel_add_plugin(TesselPlugin
  SOURCES
    EarlyExpansion.cpp
    Environment.cpp
    Exporter.cpp
    FunctionSelector.cpp
    FunctionSettings.cpp
    Importer.cpp
    NameMap.cpp
    Plugin.cpp
    SelectPass.cpp
  LINK TesselCombine TesselDriver TesselAMDGPU TesselRISCV)
# The headers of LLVM's code generator take longer to compile than all of these files.
set_target_properties(TesselPlugin PROPERTIES UNITY_BUILD ON)
target_compile_definitions(TesselPlugin PRIVATE TESSEL_VERSION="${PROJECT_VERSION}")
# Finding all of LLVM's symbols at once is cheaper than finding each on its first call.
target_link_options(TesselPlugin PRIVATE LINKER:-z,now)
