# Compiler and linker settings that hold for every target.

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS ON) # numeric_limits and type traits know __int128 only in the GNU dialect
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

# The autogen target runs moc everywhere and compiles nothing, which is all that clang-tidy needs.
set(CMAKE_GLOBAL_AUTOGEN_TARGET ON)
set(CMAKE_AUTOGEN_ORIGIN_DEPENDS OFF)

option(KILN_FUZZ "Instrument for libFuzzer, which needs clang; only kiln-fuzz is then meant to be built" OFF)
if(KILN_FUZZ AND NOT CMAKE_CXX_COMPILER_ID STREQUAL Clang)
    message(FATAL_ERROR "libFuzzer needs Clang 16 or later. Run: CXX=clang++-VERSION cmake --preset fuzz --fresh")
elseif(KILN_FUZZ)
    add_compile_options(-fsanitize=fuzzer-no-link)
endif()

# Designated initialisers leave fields at their defaults on purpose. Fused multiply-adds would make generated data
# differ between machines.
add_compile_options(-Wall -Wextra -Wno-missing-field-initializers -ffp-contract=off)
if(KILN_WERROR)
    add_compile_options(-Werror)
endif()
if(KILN_SANITIZE)
    add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=undefined -fno-omit-frame-pointer)
    add_link_options(-fsanitize=address,undefined)
endif()

# A program loads only the shared libraries that it calls.
add_link_options(LINKER:--as-needed)

# CMake would mark a precompiled header as a system header, which silences warnings in Kiln's own headers there.
set(CMAKE_PCH_PROLOGUE "")

find_program(CCACHE ccache)
if(CCACHE AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
    set(CMAKE_CXX_COMPILER_LAUNCHER ${CMAKE_COMMAND} -E env CCACHE_SLOPPINESS=pch_defines,time_macros ${CCACHE})
endif()
