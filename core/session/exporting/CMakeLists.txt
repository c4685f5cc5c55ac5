kiln_library(exporting PCH STD SOURCES export.cpp PUBLIC kiln_session)
