cmake_minimum_required(VERSION 3.25)
project(Kiln VERSION 0.1.0 DESCRIPTION "A desktop workbench for OpenCL kernels" LANGUAGES CXX)

option(KILN_WERROR "Treat compiler warnings as errors" OFF)
option(KILN_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
option(BUILD_TESTING "Build the tests and benchmarks" ON)

include(installer/cmake/Toolchain.cmake)
include(installer/cmake/Dependencies.cmake)
include(installer/cmake/Targets.cmake)

add_subdirectory(core)
add_subdirectory(resources)
add_subdirectory(widgets)
add_subdirectory(app)

include(installer/cmake/Install.cmake)
include(installer/cmake/Debian.cmake)
include(installer/cmake/Portable.cmake)

if(BUILD_TESTING)
    enable_testing()
    add_subdirectory(tests)
endif()
