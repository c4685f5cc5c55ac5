kiln_library(test_support SOURCES scratch.cpp PUBLIC kiln_model Qt6::Test)
