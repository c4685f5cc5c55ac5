# Stages and packs the portable archive. The portable target runs this script and sets its variables.
#
# Libraries are found by RUNPATH alone: LD_LIBRARY_PATH would pass to the workers, and so to every driver.

cmake_minimum_required(VERSION 3.25)

set(plugins
    platforms/libqxcb.so
    platforms/libqoffscreen.so
    platforminputcontexts/libcomposeplatforminputcontextplugin.so # dead keys
    iconengines/libqsvgicon.so
    imageformats/libqsvg.so
    imageformats/libqjpeg.so)
set(font_dir /usr/share/fonts/truetype/dejavu)
set(fonts DejaVuSans.ttf DejaVuSans-Bold.ttf DejaVuSansMono.ttf DejaVuSansMono-Bold.ttf)

# Drivers may need a newer C or C++ runtime than ours, and libclang belongs with the system's LLVM and headers.
set(from_system "^ld-linux" "^lib(c|m|dl|rt|pthread|resolv|gcc_s|stdc\\+\\+)\\.so" "^libclang" "^libLLVM")

# What the helpers load also serves their driver or Clang, so it must be harmless to both.
# The loader's interface is fixed by Khronos, and fmt's symbols carry its major version.
set(safe_for_helpers "^lib(OpenCL|fmt)\\.so")

set(stage "${BUILD_DIR}/portable/${NAME}")

find_program(PATCHELF patchelf)
find_program(XZ xz)
find_program(DPKG_QUERY dpkg-query)
if(NOT DPKG_QUERY)
    message(FATAL_ERROR "The portable archive is made from Debian's packages. Build it on Debian or Ubuntu.")
elseif(NOT PATCHELF OR NOT XZ)
    message(FATAL_ERROR "The portable archive needs patchelf and xz. Run:\n  installer/bootstrap setup patchelf xz-utils")
endif()

macro(run)
    execute_process(COMMAND ${ARGN} COMMAND_ERROR_IS_FATAL ANY OUTPUT_STRIP_TRAILING_WHITESPACE)
endmacro()

# Copies the file behind any symbolic links to a path in the archive.
function(stage_file source path)
    cmake_path(GET path PARENT_PATH folder)
    file(MAKE_DIRECTORY "${stage}/${folder}")
    file(COPY_FILE "${source}" "${stage}/${path}")
endfunction()

function(package_of file result)
    file(REAL_PATH "${file}" real)
    # With a merged /usr, dpkg knows some files only by their path under /lib.
    string(REGEX REPLACE "^/usr/" "/" unmerged "${real}")
    execute_process(COMMAND ${DPKG_QUERY} --search "${real}" "${unmerged}" OUTPUT_VARIABLE owner ERROR_QUIET)
    if(NOT owner MATCHES "^([^ ,]+): ")
        message(FATAL_ERROR "No package owns ${real}, so its licence is unknown and it cannot be bundled.")
    endif()
    set(${result} ${CMAKE_MATCH_1} PARENT_SCOPE)
endfunction()

# Stages a file of the system's, and notes its package for the copyright files.
function(bundle source path)
    stage_file("${source}" "${path}")
    package_of("${source}" package)
    set_property(GLOBAL APPEND PROPERTY bundled_packages ${package})
endfunction()

# Makes a staged program or library look for its libraries in a folder of the archive.
function(set_runpath path library_dir)
    cmake_path(GET path PARENT_PATH folder)
    cmake_path(RELATIVE_PATH library_dir BASE_DIRECTORY "${folder}")
    run(${PATCHELF} --set-rpath "$ORIGIN/${library_dir}" "${stage}/${path}")
endfunction()

# By components, since a whole install would replace the manifest of the user's own.
function(stage_installation)
    unset(ENV{DESTDIR})
    foreach(component kiln-worker kiln-cli kiln)
        run(${CMAKE_COMMAND} --install "${BUILD_DIR}" --prefix "${stage}" --component ${component} --strip OUTPUT_QUIET)
    endforeach()
endfunction()

function(stage_window_and_cli)
    stage_file("${CMAKE_CURRENT_LIST_DIR}/qt.conf" bin/qt.conf)
    foreach(plugin IN LISTS plugins)
        bundle("${PLUGIN_DIR}/${plugin}" lib/plugins/${plugin})
        set_runpath(lib/plugins/${plugin} lib)
        list(APPEND modules "${PLUGIN_DIR}/${plugin}")
    endforeach()
    file(GET_RUNTIME_DEPENDENCIES
        EXECUTABLES "${stage}/bin/kiln" "${stage}/bin/kiln-cli"
        MODULES ${modules}
        PRE_EXCLUDE_REGEXES ${from_system}
        RESOLVED_DEPENDENCIES_VAR libraries)
    foreach(library IN LISTS libraries)
        cmake_path(GET library FILENAME name)
        bundle("${library}" lib/${name})
        set_runpath(lib/${name} lib) # a RUNPATH covers only the direct dependencies of the file that has it
    endforeach()
    set_runpath(bin/kiln lib)
    set_runpath(bin/kiln-cli lib)
endfunction()

# The helpers get a library folder of their own, which keeps Qt's dependencies (zlib, zstd, ICU) out of their reach.
function(stage_helpers)
    set(lang "${stage}/lib/kiln/kiln-lang")
    file(GET_RUNTIME_DEPENDENCIES
        EXECUTABLES "${stage}/bin/kiln-worker" "${lang}" "${stage}/lib/kiln/kiln-instrumenter"
        PRE_EXCLUDE_REGEXES ${from_system} "^libOpenCL"
        RESOLVED_DEPENDENCIES_VAR libraries)
    foreach(library IN LISTS libraries)
        cmake_path(GET library FILENAME name)
        if(NOT name MATCHES "${safe_for_helpers}")
            message(FATAL_ERROR "A helper needs ${name}, which could clash with a driver or Clang. "
                                "Drop it, or add it to from_system or safe_for_helpers in this script.")
        endif()
        bundle("${library}" lib/helpers/${name})
    endforeach()
    set_runpath(bin/kiln-worker lib/helpers)
    set_runpath(lib/kiln/kiln-lang lib/helpers)
    set_runpath(lib/kiln/kiln-instrumenter lib/helpers)

    # The loader is named outright, as a vendor's toolkit may put its own first on the search path.
    package_of("${OPENCL_LOADER}" package)
    if(NOT package MATCHES "^ocl-icd")
        message(FATAL_ERROR "${OPENCL_LOADER} is not ocl-icd's loader. Configure with -DOpenCL_LIBRARY=<ocl-icd's>.")
    endif()
    bundle("${OPENCL_LOADER}" lib/helpers/libOpenCL.so.1)

    # libclang's soname holds its patch version on Debian. Every build of the major version also answers to this name.
    run(${PATCHELF} --print-needed "${lang}" OUTPUT_VARIABLE needed)
    string(REGEX MATCH "libclang[^\n]*" libclang "${needed}")
    run(${PATCHELF} --replace-needed ${libclang} libclang-${CLANG_VERSION}.so.1 "${lang}")
endfunction()

function(stage_data)
    foreach(font IN LISTS fonts)
        bundle(${font_dir}/${font} share/kiln/fonts/${font})
    endforeach()
    file(COPY "${SOURCE_DIR}/LICENSE" DESTINATION "${stage}")
    configure_file("${CMAKE_CURRENT_LIST_DIR}/README.txt.in" "${stage}/README.txt" @ONLY)
endfunction()

function(stage_copyrights)
    get_property(packages GLOBAL PROPERTY bundled_packages)
    list(APPEND packages libcli11-dev libdtl-dev librandom123-dev nlohmann-json3-dev) # headers that are compiled in
    list(REMOVE_DUPLICATES packages)
    foreach(package IN LISTS packages)
        string(REGEX REPLACE ":.*" "" name ${package})
        stage_file(/usr/share/doc/${name}/copyright share/doc/${name}/copyright)
    endforeach()
    # Debian's copyright files refer to these texts instead of quoting them.
    file(COPY /usr/share/common-licenses DESTINATION "${stage}/share/doc")
    run(${DPKG_QUERY} --show ${packages} OUTPUT_FILE "${stage}/share/doc/packages.txt")
endfunction()

file(REMOVE_RECURSE "${BUILD_DIR}/portable")
stage_installation()
stage_window_and_cli()
stage_helpers()
stage_data()
stage_copyrights()

set(archive "${BUILD_DIR}/${NAME}.tar.xz")
run(tar --create --file "${archive}" --use-compress-program "xz --threads=0" --sort=name
    --owner=0 --group=0 --mode=u+w,go-w,a+rX --directory "${BUILD_DIR}/portable" ${NAME})
file(SIZE "${archive}" bytes)
math(EXPR megabytes "(${bytes} + 500000) / 1000000")
message(STATUS "Wrote ${archive} (${megabytes} MB)")
