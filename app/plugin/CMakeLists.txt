# Kiln's Oclgrind plugin shares C++ types with Oclgrind and its LLVM, so it is built for the installed ones, and named
# for the version. It is optional, and docs/debugger.md lists what needs it.
find_path(OCLGRIND_INCLUDE_DIR oclgrind/Plugin.h)
find_library(OCLGRIND_LIBRARY oclgrind)
if(OCLGRIND_INCLUDE_DIR AND OCLGRIND_LIBRARY)
    execute_process(COMMAND ${CMAKE_OBJDUMP} -p ${OCLGRIND_LIBRARY} OUTPUT_VARIABLE headers)
    string(REGEX MATCH "liboclgrind-([0-9.]+)\\.so" found "${headers}")
    set(version ${CMAKE_MATCH_1})
    string(REGEX MATCH "libLLVM(-|\\.so\\.)([0-9]+)" found "${headers}")
    set(llvm ${CMAKE_MATCH_2})
    find_path(OCLGRIND_LLVM_INCLUDE_DIR llvm/IR/Module.h PATHS /usr/lib/llvm-${llvm}/include NO_DEFAULT_PATH)
    find_library(OCLGRIND_LLVM_LIBRARY LLVM-${llvm} PATHS /usr/lib/llvm-${llvm}/lib)
endif()
if(NOT OCLGRIND_INCLUDE_DIR)
    message(STATUS "Oclgrind's headers are not installed, so its plugin is not built and Kiln will not step through kernels")
    return()
elseif(NOT version OR NOT OCLGRIND_LLVM_INCLUDE_DIR OR NOT OCLGRIND_LLVM_LIBRARY)
    message(WARNING "Kiln will not step through kernels: install llvm-${llvm}-dev, which Oclgrind was built with.")
    return()
endif()

add_library(kiln_plugin MODULE extra_checks.cpp inspection.cpp plugin.cpp value_types.cpp)
set_target_properties(kiln_plugin PROPERTIES
    PREFIX "" OUTPUT_NAME kiln-oclgrind-${version} LIBRARY_OUTPUT_DIRECTORY ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}
    UNITY_BUILD ON)
target_include_directories(kiln_plugin SYSTEM PRIVATE ${OCLGRIND_LLVM_INCLUDE_DIR})
target_link_libraries(kiln_plugin PRIVATE kiln_os ${OCLGRIND_LIBRARY} ${OCLGRIND_LLVM_LIBRARY})
# Oclgrind has no run-time type information to derive from, or for the sanitizer to check.
target_compile_options(kiln_plugin PRIVATE -fno-rtti -fno-sanitize=vptr)
target_link_options(kiln_plugin PRIVATE LINKER:-soname,kiln-oclgrind-${version}.so)
add_dependencies(kiln-worker kiln_plugin)
