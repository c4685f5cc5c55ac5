#include "core/language/cuda_headers.h"

#include "core/language/translation_unit.h"
#include "core/model/text.h"
#include "core/os/files.h"

namespace kiln::cuda {
namespace {

constexpr std::string_view preludeText =
#include "prelude.cuh.inc"
    ;

constexpr std::string_view toolkitFolder = "/kiln/toolkit";

/// These hide any real toolkit, whose declarations would clash with the prelude's. The types and namespaces let clang
/// read the declarations around the code that uses them.
std::vector<SourceFile> toolkitHeaders()
{
    constexpr std::array<std::pair<std::string_view, std::string_view>, 7> groups{{
        {"cuda.h cuda_runtime.h cuda_runtime_api.h cuda_profiler_api.h cuda_device_runtime_api.h cuda_gl_interop.h "
         "device_launch_parameters.h device_functions.h device_atomic_functions.h device_types.h builtin_types.h "
         "driver_types.h host_defines.h vector_types.h vector_functions.h math_functions.h math_constants.h "
         "cuComplex.h cufft.h curand.h curand_kernel.h",
         ""},
        {"cuda_fp16.h", "#define __CUDA_FP16_H__\ntypedef struct __half { short x; } half; typedef struct __align__(4) "
                        "__half2 { half x, y; } half2;"},
        {"cuda_bf16.h",
         "#define __CUDA_BF16_H__\n#include <cuda_fp16.h>\ntypedef struct __nv_bfloat16 { short x; } nv_bfloat16;"
         "typedef struct __align__(4) __nv_bfloat162 { nv_bfloat16 x, y; } nv_bfloat162;"},
        {"cublas.h cublas_v2.h cublasLt.h cusparse.h cudnn.h", "#include <cuda_bf16.h>"},
        {"mma.h", "#include <cuda_bf16.h>\nnamespace nvcuda::wmma {}"},
        {"cooperative_groups.h cooperative_groups/reduce.h", "namespace cooperative_groups {}"},
        {"thrust/device_vector.h thrust/host_vector.h thrust/device_ptr.h cub/cub.cuh",
         "namespace thrust {} namespace cub {}"},
    }};
    std::vector<SourceFile> files{{clang::cudaPreludeFile, std::string(preludeText)}};
    for (const auto& [names, text] : groups) {
        for (const std::string& name : split(names, ' '))
            files.push_back({fmt::format("{}/{}", toolkitFolder, name), fmt::format("#pragma once\n{}\n", text)});
    }
    return files;
}

} // namespace

std::vector<std::string> clangArguments(const ProgramSource& program)
{
    std::vector<std::string> arguments =
        split("-xcuda --cuda-device-only --cuda-gpu-arch=sm_70 -nocudainc -nocudalib -nobuiltininc -std=c++17 "
              "-ferror-limit=0 -ftemplate-backtrace-limit=0 -fno-spell-checking -Wno-everything "
              "-Wshift-count-overflow -Wshift-count-negative -Xclang -fcuda-allow-variadic-functions",
              ' ');
    arguments.insert(arguments.end(), {"-Xclang", "-include", "-Xclang", clang::cudaPreludeFile,
                                       "-isystem" KILN_CLANG_HEADERS, fmt::format("-I{}", toolkitFolder)});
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

std::vector<CXUnsavedFile> builtinHeaders()
{
    static const std::vector<SourceFile> headers = toolkitHeaders();
    std::vector<CXUnsavedFile> files;
    for (const SourceFile& header : headers)
        files.push_back({header.path.c_str(), header.text.data(), header.text.size()});
    return files;
}

bool mayBeMissing(std::string_view header)
{
    static const std::vector<std::string> patterns = split(
        // The toolkit and NVIDIA's libraries
        "cub/* thrust/* cooperative_groups/* nvtx3/* cuda/std/* cuda/barrier cuda/pipeline cuda/atomic cuda_pipeline.h "
        "cuda_fp[468].h cuda_occupancy.h cudaGL.h cublasXt.h cufftXt.h cusparse_v2.h cusolverDn.h cusolverSp.h "
        "cudnn_frontend.h npp.h nvrtc.h nvml.h nccl.h nvToolsExt.h sm_[2-6][0-9]_intrinsics.h "
        "sm_[2-6][0-9]_atomic_functions.h texture_fetch_functions.h texture_types.h "
        // The host helpers of NVIDIA's samples
        "helper_cuda.h helper_functions.h helper_timer.h helper_string.h helper_image.h helper_gl.h "
        // Host libraries
        "GL/* GLFW/* vulkan/* SDL2/* opencv2/* pybind11/* gtest/* torch/extension.h mpi.h omp.h Python.h mex.h",
        ' ');
    const std::string name(header);
    return std::ranges::any_of(patterns, [&](const std::string& pattern) { return os::matchesPattern(name, pattern); });
}

bool mentionsHalf(std::string_view text)
{
    return text.find("__half") != std::string_view::npos || text.find("__nv_bfloat16") != std::string_view::npos;
}

std::string halfRefusal(std::string_view what)
{
    return fmt::format("{} is not translated: OpenCL C 1.2 has no 16-bit floats here.", what);
}

} // namespace kiln::cuda
