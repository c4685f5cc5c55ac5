kiln_library(importing PCH STD SOURCES import.cpp PUBLIC kiln_session)
