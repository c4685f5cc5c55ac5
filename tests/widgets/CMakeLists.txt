kiln_library(workbench SOURCES workbench.cpp PUBLIC kiln_widgets kiln_test_support)

foreach(name launch_panel running views)
    kiln_test(${name} test_${name}.cpp kiln_workbench rapidcheck)
endforeach()
