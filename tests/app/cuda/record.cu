// Runs the kernels beside this file with real CUDA, and prints the workspace that holds Kiln to their results:
//   nvcc -std=c++17 -arch=sm_90 --expt-relaxed-constexpr record.cu -o record && ./record > suite.kiln

#include "atomics.cu"
#include "control.cu"
#include "maths.cu"
#include "memory.cu"
#include "types.cu"

#include <cstdio>
#include <sstream>
#include <string>
#include <type_traits>

static std::ostringstream buffers, steps, checks;

template <typename T>
static void record(const std::string &name, void (*kernel)(const int *, T *), const char *tolerance = "", const char *more = "")
{
    int in[256], *deviceIn;
    T out[128], *deviceOut;
    for (int i = 0; i < 256; i++)
        in[i] = (i * 37 + 11) % 101 - 50;
    cudaMalloc(&deviceIn, sizeof in);
    cudaMalloc(&deviceOut, sizeof out);
    cudaMemcpy(deviceIn, in, sizeof in, cudaMemcpyHostToDevice);
    cudaMemset(deviceOut, 0, sizeof out);
    kernel<<<dim3(2, 2), dim3(8, 4), 96 * sizeof(float)>>>(deviceIn, deviceOut);
    if (cudaMemcpy(out, deviceOut, sizeof out, cudaMemcpyDeviceToHost) != cudaSuccess) {
        std::fprintf(stderr, "%s: %s\n", name.c_str(), cudaGetErrorString(cudaGetLastError()));
        std::exit(1);
    }
    const char *type = std::is_same_v<T, float> ? "float" : std::is_same_v<T, double> ? "double"
                     : sizeof(T) == 8 ? "long" : std::is_signed_v<T> ? "int" : "uint";
    const char *comma = steps.tellp() > 0 ? ",\n" : "";
    buffers << ",\n    \"" << name << "\": {\"type\": \"" << type << "\", \"shape\": [128]}";
    steps << comma << "    {\"launch\": \"" << name << "\", \"global\": [16, 8], \"local\": [8, 4], \"args\": [\"in\", \"" << name << '"' << more << "]}";
    checks << comma << "    {\"buffer\": \"" << name << "\", " << tolerance << "\"expect\": {\"values\": [";
    checks.precision(sizeof(T) == 4 ? 9 : 17);
    for (int i = 0; i < 128; i++)
        checks << (i > 0 ? "," : "") << out[i];
    checks << "]}}";
}

#define RECORD(kernel, ...) record(#kernel, kernel, ##__VA_ARGS__)

int main()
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

    cudaDeviceProp device;
    cudaGetDeviceProperties(&device, 0);
    std::printf(R"({
  "format": 1,
  "note": "Written by record.cu, with CUDA %d.%d on an %s.",
  "programs": {"main": {"sources": ["atomics.cu", "control.cu", "maths.cu", "memory.cu", "types.cu"]}},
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
)", CUDART_VERSION / 1000, CUDART_VERSION % 1000 / 10, device.name, buffers.str().c_str(), steps.str().c_str(), checks.str().c_str());
}
