tessel_add_tool(tessel-tblgen SOURCES CrashGuard.cpp main.cpp LINK TesselTableGen TesselDriver)
