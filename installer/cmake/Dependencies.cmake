# Everything comes from the system's packages; installer/bootstrap lists them.

find_package(Threads REQUIRED)
find_package(Qt6 6.4 REQUIRED COMPONENTS Core Gui Widgets Svg)
find_package(Fontconfig REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json 3.11 REQUIRED)
find_package(CLI11 REQUIRED)
find_package(OpenCL REQUIRED)
find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)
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
kiln_import(LibZip zip.h zip)
kiln_import(QCustomPlot qcustomplot.h QCustomPlotQt6)

# The versions that the tests pass with come first, and 16 leads them, because a portable archive with it runs on both
# Debian 12 and Ubuntu 24.04. Any other installation is a last resort, newest first.
set(kiln_llvm_dirs 16 19 18 17)
list(TRANSFORM kiln_llvm_dirs PREPEND /usr/lib/llvm-)
file(GLOB kiln_other_llvm_dirs /usr/lib/llvm-* /usr/lib*/llvm[0-9]* /usr/lib/llvm/*)
list(SORT kiln_other_llvm_dirs COMPARE NATURAL ORDER DESCENDING)
find_path(KILN_LLVM_DIR include/clang-c/Index.h PATHS ${kiln_llvm_dirs} /usr/local /usr ${kiln_other_llvm_dirs}
    NO_DEFAULT_PATH DOC "The LLVM installation whose libclang reads kernels")

# Nothing below is cached, so that all of it follows a change of KILN_LLVM_DIR.
find_library(kiln_libclang clang PATHS ${KILN_LLVM_DIR} PATH_SUFFIXES lib lib64 NO_DEFAULT_PATH NO_CACHE)
file(GLOB kiln_opencl_headers ${KILN_LLVM_DIR}/lib*/clang/*/include/opencl-c-base.h)
list(SORT kiln_opencl_headers COMPARE NATURAL ORDER DESCENDING)
if(kiln_opencl_headers MATCHES "^([^;]*/clang/([0-9]+)[0-9.]*/include)/")
    set(KILN_CLANG_HEADERS ${CMAKE_MATCH_1})
    set(KILN_CLANG_VERSION ${CMAKE_MATCH_2})
endif()
if(NOT kiln_libclang OR NOT KILN_CLANG_VERSION GREATER_EQUAL 16)
    message(FATAL_ERROR "Kiln needs libclang 16 or later, with Clang's own headers, and ${KILN_LLVM_DIR} has none. "
                        "Run installer/bootstrap setup, or name an installation with -DKILN_LLVM_DIR=FOLDER.")
elseif(KILN_CLANG_VERSION GREATER 19)
    message(WARNING "Kiln is tested with libclang 16 to 19. Run the tests before trusting ${KILN_CLANG_VERSION}.")
endif()
message(STATUS "Found libclang ${KILN_CLANG_VERSION}: ${kiln_libclang}")
file(REAL_PATH ${kiln_libclang} kiln_libclang) # a link's folder would become the programs' RUNPATH
add_library(LibClang UNKNOWN IMPORTED)
set_target_properties(LibClang PROPERTIES
    IMPORTED_LOCATION ${kiln_libclang} INTERFACE_INCLUDE_DIRECTORIES ${KILN_LLVM_DIR}/include)

# The instrumenter uses Clang's C++ API, of the same installation.
find_library(kiln_clang_cpp clang-cpp PATHS ${KILN_LLVM_DIR} PATH_SUFFIXES lib lib64 NO_DEFAULT_PATH NO_CACHE)
find_library(kiln_llvm NAMES LLVM-${KILN_CLANG_VERSION} LLVM PATHS ${KILN_LLVM_DIR} PATH_SUFFIXES lib lib64
    NO_DEFAULT_PATH NO_CACHE)
if(NOT kiln_clang_cpp OR NOT kiln_llvm OR NOT EXISTS ${KILN_LLVM_DIR}/include/llvm/ADT/StringRef.h)
    message(FATAL_ERROR "Kiln needs libclang-cpp and LLVM's headers in ${KILN_LLVM_DIR}. Run installer/bootstrap setup.")
endif()
file(REAL_PATH ${kiln_clang_cpp} kiln_clang_cpp)
file(REAL_PATH ${kiln_llvm} kiln_llvm)
# Debian links libclang-cpp into the system's folder. That link needs no RUNPATH, which would mislead dpkg-shlibdeps.
cmake_path(GET kiln_clang_cpp FILENAME kiln_clang_cpp_name)
cmake_path(REPLACE_FILENAME kiln_llvm ${kiln_clang_cpp_name} OUTPUT_VARIABLE kiln_clang_cpp_link)
if(EXISTS ${kiln_clang_cpp_link})
    set(kiln_clang_cpp ${kiln_clang_cpp_link})
endif()
add_library(ClangCpp UNKNOWN IMPORTED)
set_target_properties(ClangCpp PROPERTIES IMPORTED_LOCATION ${kiln_clang_cpp}
    INTERFACE_INCLUDE_DIRECTORIES ${KILN_LLVM_DIR}/include INTERFACE_LINK_LIBRARIES ${kiln_llvm})
