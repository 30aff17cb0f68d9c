tessel_add_tool(tessel-tblgen SOURCES main.cpp LINK TesselTableGen TesselDriver)
