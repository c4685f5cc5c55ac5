#include "core/toolkit/headers.h"

#include "core/model/text.h"
#include "core/os/files.h"

namespace kiln::cuda {
namespace {

constexpr std::string_view preludeText =
#include "prelude.cuh.inc"
    ;
constexpr std::string_view warpsText =
#include "warps.cuh.inc"
    ;
constexpr std::string_view hintsText =
#include "hints.cuh.inc"
    ;
constexpr std::string_view texturesText =
#include "textures.cuh.inc"
    ;
constexpr std::string_view halvesText =
#include "halves.cuh.inc"
    ;
constexpr std::string_view groupsText =
#include "groups.cuh.inc"
    ;
constexpr std::string_view complexText =
#include "complex.cuh.inc"
    ;

/// Headers and their text. They hide any real toolkit, whose declarations would clash with the prelude's. The empty
/// namespaces let Clang read the declarations around the code that uses them.
constexpr std::array<std::pair<std::string_view, std::string_view>, 13> headerGroups{{
    {"kiln_prelude.cuh", preludeText},
    {"kiln_warps.cuh", warpsText},
    {"kiln_hints.cuh", hintsText},
    {"kiln_textures.cuh", texturesText},
    {"cuda_fp16.h", halvesText},
    {"cooperative_groups.h", groupsText},
    {"cuComplex.h", complexText},
    {"cuda.h cuda_runtime.h cuda_runtime_api.h cuda_profiler_api.h cuda_device_runtime_api.h cuda_gl_interop.h "
     "device_launch_parameters.h device_functions.h device_atomic_functions.h device_types.h builtin_types.h "
     "driver_types.h host_defines.h vector_types.h vector_functions.h math_functions.h math_constants.h "
     "curand.h curand_kernel.h",
     ""},
    {"cuda_bf16.h", "#define __CUDA_BF16_H__\n#include <cuda_fp16.h>"},
    {"cublas.h cublas_v2.h cublasLt.h cufft.h cusparse.h cudnn.h", "#include <cuda_bf16.h>\n#include <cuComplex.h>"},
    {"mma.h", "#include <cuda_bf16.h>\nnamespace nvcuda::wmma {}"},
    {"cooperative_groups/reduce.h cooperative_groups/scan.h", "#include <cooperative_groups.h>"},
    {"thrust/device_vector.h thrust/host_vector.h thrust/device_ptr.h cub/cub.cuh",
     "namespace thrust {} namespace cub {}"},
}};

} // namespace

const std::vector<SourceFile>& toolkitHeaders()
{
    static const std::vector<SourceFile> headers = [] {
        std::vector<SourceFile> files;
        for (const auto& [names, text] : headerGroups) {
            for (const std::string& name : split(names, ' '))
                files.push_back({std::string(toolkitFolder) + name,
                                 fmt::format("#pragma once\n#pragma clang system_header\n{}\n", text)});
        }
        return files;
    }();
    return headers;
}

std::vector<std::string> clangArguments(const ProgramSource& program, std::string_view clangHeaders)
{
    std::vector<std::string> arguments =
        split("-xcuda --cuda-device-only --cuda-gpu-arch=sm_70 -nocudainc -nocudalib -nobuiltininc -std=c++17 "
              "-ferror-limit=0 -ftemplate-backtrace-limit=0 -fno-spell-checking -fno-caret-diagnostics -Wno-everything "
              "-Wshift-count-overflow -Wshift-count-negative -Xclang -fcuda-allow-variadic-functions",
              ' ');
    arguments.insert(arguments.end(),
                     {"-Xclang", "-include", "-Xclang", fmt::format("{}kiln_prelude.cuh", toolkitFolder),
                      fmt::format("-isystem{}", clangHeaders), fmt::format("-I{}", toolkitFolder)});
    for (const std::string& folder : program.includeFolders) {
        // A file beside a source, such as math.h or a program called "vector", must not hide a standard header.
        const auto isInFolder = [&](const std::filesystem::path& source) { return source.parent_path() == folder; };
        if (std::ranges::any_of(program.sources, isInFolder))
            arguments.insert(arguments.end(), {"-iquote", folder, "-idirafter", folder});
        else
            arguments.push_back("-I" + folder);
    }
    return arguments;
}

bool mayBeMissing(std::string_view header)
{
    static const std::vector<std::string> patterns = split(
        // The toolkit and NVIDIA's libraries
        "cub/* thrust/* cooperative_groups/* nvtx3/* cuda/std/* cuda/barrier cuda/pipeline cuda/atomic cuda_pipeline.h "
        "cuda_fp[468].h cuda_occupancy.h cudaGL.h cublasXt.h cufftXt.h cusparse_v2.h cusolverDn.h cusolverSp.h "
        "cudnn_frontend.h npp.h nvrtc.h nvml.h nccl.h nvToolsExt.h sm_[2-6][0-9]_intrinsics.h "
        "sm_[2-6][0-9]_atomic_functions.h texture_fetch_functions.h texture_types.h surface_functions.h "
        // The host helpers of NVIDIA's samples
        "helper_cuda.h helper_functions.h helper_timer.h helper_string.h helper_image.h helper_gl.h "
        // Host libraries
        "GL/* EGL/* GLES*/* GLFW/* vulkan/* SDL2/* opencv2/* pybind11/* gtest/* torch/extension.h mpi.h omp.h Python.h "
        "mex.h",
        ' ');
    const std::string name(header);
    return std::ranges::any_of(patterns, [&](const std::string& pattern) { return os::matchesPattern(name, pattern); });
}

} // namespace kiln::cuda
