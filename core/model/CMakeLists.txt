kiln_library(model PCH STD
    SOURCES command_order.cpp findings.cpp features.cpp line_directives.cpp source_lines.cpp tested_macros.cpp
    benchmark.cpp device.cpp device_digest.cpp machine.cpp peaks.cpp events.cpp expression.cpp
    expression_parser.cpp memory.cpp mentions.cpp number.cpp params.cpp paths.cpp
            plan.cpp program.cpp queries.cpp results.cpp text.cpp cuda.cpp tuning_digest.cpp types.cpp workspace.cpp workspace_text.cpp assertion.cpp)
