// Runs the kernels beside this file with real CUDA, and prints the workspaces that hold Kiln to their results:
//   nvcc -std=c++17 -arch=sm_90 --expt-relaxed-constexpr record.cu -o record && ./record > suite.kiln
//   nvcc -std=c++17 -arch=sm_90 --expt-relaxed-constexpr record.cu -o record -DMODERN && ./record > modern.kiln

#ifdef MODERN
#include "classes.cu"
#include "groups.cu"
#include "halves.cu"
#include "textures.cu"
#include "warps.cu"
#else
#include "atomics.cu"
#include "control.cu"
#include "maths.cu"
#include "memory.cu"
#include "types.cu"
#endif

#include <algorithm>
#include <cstdio>
#include <sstream>
#include <string>
#include <type_traits>

static std::ostringstream buffers, steps, checks;
static dim3 gridSize(2, 2), blockSizes(8, 4);
static int in[256], *deviceIn;

/// `more` has the workspace's arguments after the first two, and `extra` the kernel's.
template <typename T, typename... Extra>
static void record(const std::string &name, void (*kernel)(const int *, T *, Extra...), const char *tolerance = "",
                   const char *more = "", std::enable_if_t<true, Extra>... extra)
{
    const int count = gridSize.x * gridSize.y * blockSizes.x * blockSizes.y;
    T out[256], *deviceOut;
    cudaMalloc(&deviceOut, sizeof out);
    cudaMemset(deviceOut, 0, sizeof out);
    kernel<<<gridSize, blockSizes, 96 * sizeof(float)>>>(deviceIn, deviceOut, extra...);
    if (cudaMemcpy(out, deviceOut, sizeof out, cudaMemcpyDeviceToHost) != cudaSuccess) {
        std::fprintf(stderr, "%s: %s\n", name.c_str(), cudaGetErrorString(cudaGetLastError()));
        std::exit(1);
    }
    const char *type = std::is_same_v<T, float> ? "float" : std::is_same_v<T, double> ? "double"
                     : sizeof(T) == 8 ? "long" : std::is_signed_v<T> ? "int" : "uint";
    const char *comma = steps.tellp() > 0 ? ",\n" : "";
    buffers << ",\n    \"" << name << "\": {\"type\": \"" << type << "\", \"shape\": [" << count << "]}";
    steps << comma << "    {\"launch\": \"" << name << "\", \"global\": [" << gridSize.x * blockSizes.x << ", " << gridSize.y * blockSizes.y
          << "], \"local\": [" << blockSizes.x << ", " << blockSizes.y << "], \"args\": [\"in\", \"" << name << '"' << more << "]}";
    checks << comma << "    {\"buffer\": \"" << name << "\", " << tolerance << "\"expect\": {\"values\": [";
    checks.precision(sizeof(T) == 4 ? 9 : 17);
    for (int i = 0; i < count; i++)
        checks << (i > 0 ? "," : "") << out[i];
    checks << "]}}";
}

#define RECORD(kernel, ...) record(#kernel, kernel, ##__VA_ARGS__)

#ifdef MODERN
/// The inputs as a picture, which the workspace has under this name.
template <typename T>
static cudaResourceDesc picture(const char *name, const char *shape, size_t width, size_t height = 0, size_t depth = 0)
{
    buffers << ",\n    \"" << name << "\": {\"image\": {\"order\": \"R\", \"channel\": \"" << (std::is_same_v<T, float> ? "float" : "signed_int32")
            << "\"}, \"shape\": " << shape << ", \"init\": {\"expr\": \"(i * 37 + 11) % 101 - 50\"}}";
    const cudaChannelFormatDesc format = cudaCreateChannelDesc<T>();
    cudaResourceDesc resource{height ? cudaResourceTypeArray : cudaResourceTypeLinear};
    if (!height) {
        resource.res.linear = {deviceIn, format, sizeof in};
        return resource;
    }
    T texels[256];
    std::copy(in, in + 256, texels);
    cudaMalloc3DArray(&resource.res.array.array, &format, {width, height, depth}, cudaArraySurfaceLoadStore);
    cudaMemcpy3DParms copy{};
    copy.srcPtr = make_cudaPitchedPtr(texels, width * sizeof(T), width, height);
    copy.dstArray = resource.res.array.array;
    copy.extent = {width, height, depth ? depth : 1};
    copy.kind = cudaMemcpyHostToDevice;
    cudaMemcpy3D(&copy);
    return resource;
}

static cudaTextureObject_t textureOf(cudaResourceDesc resource, cudaTextureAddressMode mode, bool isSmooth = false)
{
    cudaTextureDesc how{{mode, mode, mode}, isSmooth ? cudaFilterModeLinear : cudaFilterModePoint};
    how.normalizedCoords = isSmooth;
    cudaTextureObject_t made = 0;
    cudaCreateTextureObject(&made, &resource, &how, nullptr);
    return made;
}

static const char *const sources = R"("classes.cu", "groups.cu", "halves.cu", "textures.cu", "warps.cu")";

static void recordAll()
{
    gridSize = 2;
    blockSizes = threads;
    RECORD(shuffle_modes); RECORD(shuffle_widths); RECORD(shuffle_types); RECORD(two_level_sum); RECORD(warp_leaves_early);
    RECORD(partial_masks); RECORD(warp_votes); RECORD(votes_in_conditions); RECORD(exited_lanes); RECORD(matches);
    RECORD(warp_reductions); RECORD(warp_barriers); RECORD(last_block_sums, "", ", \"tickets\""); RECORD(cache_hints); RECORD(unfused);
    RECORD(block_group); RECORD(tile_reductions); RECORD(tile_functions); RECORD(reduce_a_struct); RECORD(any_group);
    RECORD(partitions); RECORD(every_half); RECORD(narrow_roundings); RECORD(half_arithmetic); RECORD(bfloat_arithmetic);
    RECORD(half_pairs); RECORD(half_functions, "\"rtol\": 1e-3, "); RECORD(half_atomics);
    RECORD(methods); RECORD(views_of_each_memory, "", ", {\"local\": 96}"); RECORD(copies); RECORD(base_classes); RECORD(lambdas);
    RECORD(compile_time_choices); RECORD(standard_library); RECORD(complex_numbers, "\"ulp\": 8, ");

    const cudaResourceDesc plane = picture<float>("plane", "[16, 16]", 16, 16), tiles = picture<int>("tiles", "[16, 16]", 16, 16);
    RECORD(texture_points, "", R"(, "plane", {"normalized": false, "address": "clamp_to_edge", "filter": "nearest"})",
           textureOf(plane, cudaAddressModeClamp));
    RECORD(texture_filtered, "\"atol\": 0.001, ", R"(, "plane", {"normalized": true, "address": "repeat", "filter": "linear"})",
           textureOf(plane, cudaAddressModeWrap, true));
    RECORD(texture_volume, "", R"(, "volume", {"normalized": false, "address": "clamp", "filter": "nearest"})",
           textureOf(picture<int>("volume", "[4, 8, 8]", 8, 8, 4), cudaAddressModeBorder));
    RECORD(texture_row, "", R"(, "row")", textureOf(picture<int>("row", "[256]", 256), cudaAddressModeClamp));
    cudaSurfaceObject_t surface = 0;
    cudaCreateSurfaceObject(&surface, &tiles);
    RECORD(surface_reads, "", R"(, "tiles")", surface);

    blockSizes = dim3(12, 8);
    RECORD(warps_across_rows);
}
#else
static const char *const sources = R"("atomics.cu", "control.cu", "maths.cu", "memory.cu", "types.cu")";

static void recordAll()
{
    const int values[8] = {10, 11, 12, 13, 14, 15, 16, 17}, seven = 7;
    cudaMemcpyToSymbol(table, values, sizeof values);
    cudaMemcpyToSymbol(bias, &seven, sizeof seven);

    RECORD(builtins); RECORD(loops); RECORD(branches); RECORD(truths); RECORD(integers); RECORD(normalize);
    RECORD(static_shared); RECORD(shared_in_helpers); RECORD(dynamic_shared, "", ", {\"local\": 96}"); RECORD(constants);
    RECORD(symbols, "", ", \"table\", 7, \"tickets\""); RECORD(pointers); RECORD(ping_pong); RECORD(references);
    RECORD(results_as_places); RECORD(puns);
    RECORD(structs); RECORD(triples); RECORD(vectors); RECORD(lanes); RECORD(operators); RECORD(overloads); RECORD(templates);
    record("kernel_template_float_16", kernel_template<float, 16>);
    record("kernel_template_int_8", kernel_template<int, 8>);
    RECORD(integer_atomics); RECORD(wrapping_atomics); RECORD(float_atomics); RECORD(wide_atomics); RECORD(votes);
    // OpenCL allows some functions 16 ulp.
    RECORD(float_maths, "\"ulp\": 20, "); RECORD(double_maths, "\"ulp\": 20, "); RECORD(outputs_by_pointer, "\"ulp\": 8, ");
    RECORD(fast_maths, "\"rtol\": 1e-5, "); RECORD(exact_division); RECORD(infinities); RECORD(conversions); RECORD(bits);
    RECORD(inverses, "\"ulp\": 20, "); RECORD(float_inverses, "\"ulp\": 20, ");
}
#endif

int main()
{
    for (int i = 0; i < 256; i++)
        in[i] = (i * 37 + 11) % 101 - 50;
    cudaMalloc(&deviceIn, sizeof in);
    cudaMemcpy(deviceIn, in, sizeof in, cudaMemcpyHostToDevice);
    recordAll();

    cudaDeviceProp device;
    cudaGetDeviceProperties(&device, 0);
    std::printf(R"({
  "format": 1,
  "note": "Written by record.cu, with CUDA %d.%d on an %s.",
  "programs": {"main": {"sources": [%s]}},
  "buffers": {
    "in": {"type": "int", "shape": [256], "init": {"expr": "(i * 37 + 11) %% 101 - 50"}},
    "table": {"type": "int", "shape": [8], "init": {"range": [10, 1]}},
    "tickets": {"type": "int", "shape": [1]}%s
  },
  "steps": [
%s
  ],
  "checks": [
%s
  ]
}
)", CUDART_VERSION / 1000, CUDART_VERSION % 1000 / 10, device.name, sources, buffers.str().c_str(), steps.str().c_str(), checks.str().c_str());
}
