# Everything comes from the system's packages; installer/bootstrap lists them.

find_package(Threads REQUIRED)
find_package(Qt6 6.4 REQUIRED COMPONENTS Core Gui Widgets Svg)
find_package(Fontconfig REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json 3.11 REQUIRED)
find_package(CLI11 REQUIRED)
find_package(OpenCL REQUIRED)
find_path(DTL_INCLUDE_DIR dtl/dtl.hpp REQUIRED)
find_path(RANDOM123_INCLUDE_DIR Random123/philox.h REQUIRED)

# Declares an imported target for a library that ships no CMake configuration.
function(kiln_import target header library)
    find_path(${target}_INCLUDE_DIR ${header} ${ARGN} REQUIRED)
    find_library(${target}_LIBRARY ${library} ${ARGN} REQUIRED)
    add_library(${target} UNKNOWN IMPORTED)
    set_target_properties(${target} PROPERTIES
        IMPORTED_LOCATION ${${target}_LIBRARY}
        INTERFACE_INCLUDE_DIRECTORIES ${${target}_INCLUDE_DIR})
endfunction()

kiln_import(QScintilla Qsci/qsciscintilla.h qscintilla2_qt6 PATH_SUFFIXES qt6)
kiln_import(LibCsv csv.h csv)
kiln_import(QCustomPlot qcustomplot.h QCustomPlotQt6)

set(KILN_LLVM_DIR /usr/lib/llvm-16 CACHE PATH "The LLVM installation whose libclang reads kernels")
kiln_import(LibClang clang-c/Index.h clang-16 PATHS ${KILN_LLVM_DIR} PATH_SUFFIXES include lib)
find_path(KILN_CLANG_HEADERS opencl-c-base.h PATHS ${KILN_LLVM_DIR}/lib/clang/16/include NO_DEFAULT_PATH REQUIRED)
