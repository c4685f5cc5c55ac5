"""Writes seeded random CUDA kernels, and holds Kiln to what real CUDA computes for them.

  random_kernels.py record SEED COUNT RESULTS.bin       needs nvcc and an NVIDIA GPU
  random_kernels.py workspace SEED COUNT RESULTS.bin    writes random.cu and random.kiln into the working folder

Each thread folds every value that it computes into one hash. The kernels stay clear of what CUDA leaves open: signed
overflow, division by zero, unordered side effects, and products that a fused multiply-add would round otherwise.
"""
import json
import random
import subprocess
import sys
import tempfile
from pathlib import Path

BLOCKS, THREADS = 2, 16
SIGNED = ["signed char", "short", "int", "long long"]
UNSIGNED = ["unsigned char", "unsigned short", "unsigned", "unsigned long long"]
INTEGERS = SIGNED + UNSIGNED
REALS = ["float", "double"]
VARIABLES = {f"v{i}": kind for i, kind in enumerate(INTEGERS)}

HEAD = r"""
#include <algorithm>
#include <cmath>
#include <cstdint>
#include <endian.h>
#include <limits>
#include <type_traits>

typedef unsigned long long Hash;
template <class T, class = void> struct Kind { static constexpr int value = 1; };
template <class T> struct Kind<T, std::enable_if_t<std::is_unsigned<T>::value>> { static constexpr int value = 2; };
template <class T> struct Kind<T, std::enable_if_t<std::is_floating_point_v<T>>> { static constexpr int value = 3; };
template <class T> __device__ std::enable_if_t<std::is_integral_v<T>, Hash> bits(T x) { return x; }
__device__ Hash bits(double x) { return x != x ? 7 : x == 0 ? 0 : __double_as_longlong(x); }
template <class T> __device__ void fold(Hash &h, T x) { h = (h ^ h >> 29) * 1099511628211ull + bits(x) + Kind<T>::value * sizeof(T); }
struct Tag { static constexpr int K = 11; enum { E = 5 }; };
__device__ Tag count(Hash &h) { h += 3; return Tag(); }
__device__ double odd(int i)
{
    const double values[] = {0, 0.5, -0.5, 2.5, -3.5, 255.9, -129, 70000, 3e9, -3e9, 5e18, 1e19, -1e19, 1e30, HUGE_VAL, -HUGE_VAL};
    return i % 7 == 0 ? __longlong_as_double(0x7ff8000000000000ll + i) : values[i & 15];
}
#if __BYTE_ORDER == __LITTLE_ENDIAN && __BYTE_ORDER != __BIG_ENDIAN && UINTPTR_MAX > UINT32_MAX
#define MACHINE 64
#else
#define MACHINE 32
#endif
"""


class Writer:
    def __init__(self, seed):
        self.random = random.Random(seed)

    def pick(self, *choices):
        return choices[self.random.randrange(len(choices))]

    def input(self):
        """From 0 to 100, and unknown to the compiler."""
        return f"in[(t * {self.pick(1, 3, 7)} + {self.random.randrange(256)}) % 256]"

    def exact(self):
        """A real with so few digits that sums and products are exact."""
        return f"(({self.input()} - 50) * {self.pick('0.25f', '0.5', '1.0f')})"

    def real(self, depth):
        kind, exact = self.pick(*REALS), self.exact
        return self.pick(
            lambda: f"({kind})odd({self.input()})",
            lambda: f"({exact()} * {exact()} + {exact()})",
            lambda: f"({exact()} / ({self.input()} + 1))",
            lambda: f"sqrt(({kind}){self.input()})",
            lambda: f"({kind}){self.integer(depth - 1)}",
            lambda: f"{self.pick('floor', 'std::ceil', 'rint', 'round', 'trunc', 'fabs')}(({kind})odd({self.input()}))",
            lambda: f"{self.pick('fmax', 'std::fmin', 'copysign', 'fdim')}({exact()}, {self.pick(exact, self.input)()})",
            lambda: f"fmod({exact()}, {self.input()} + 1)",
            lambda: f"fma({exact()}, {self.pick(exact, self.input)()}, {exact()})",
            lambda: f"ldexp({self.pick(exact, self.input)()}, {self.input()} - 50)",
            lambda: f"rint({self.pick('pow', 'std::pow')}(({kind})({self.input()} - 50), {self.input()} % 6))",
        )()

    def shift_count(self):
        """Often the width or more. nvcc may fold such a shift into the operator around it, so it has none."""
        return self.pick(self.input(), self.input(), f"({self.input()} - 20)", f"(long long){self.input()}",
                         str(self.random.randrange(32)))

    def integer(self, depth):
        if depth <= 0:
            return self.pick(self.input(), self.pick(*VARIABLES), self.pick(*VARIABLES), "MACHINE")
        one, kind = lambda: self.integer(depth - 1), self.pick(*INTEGERS)
        wide, real = self.pick("unsigned", "unsigned long long"), self.pick(*REALS)
        return self.pick(
            lambda: f"(({wide}){one()} {self.pick('+', '-', '*')} ({wide}){one()})",
            lambda: f"({one()} {self.pick('&', '|', '^', '<', '>=', '==', '&&', '||')} {one()})",
            lambda: f"({one()} {self.pick('/', '%')} ({self.input()} + 1))",
            lambda: f"(({wide}){one()} << {self.input()} % 32)",
            lambda: f"({self.pick(*VARIABLES)} >> {self.input()} % 32)",
            lambda: f"({kind}){one()}",
            lambda: f"({self.pick('int', 'unsigned', 'long long', 'unsigned long long')}){self.real(depth)}",
            lambda: f"({self.pick('~', '!')}{one()})",
            lambda: f"({one()} ? {one()} : {one()})",
            lambda: f"std::{self.pick('min', 'max')}<{kind}>({one()}, {one()})",
            lambda: f"std::numeric_limits<{kind}>::{self.pick('max()', 'min()', 'digits')}",
            lambda: f"{self.pick('__popc', '__clz', '__ffs', '__brev', '__clzll', '__popcll')}({one()})",
            lambda: f"{self.pick('__umulhi', '__mul24', '__umul24', '__mulhi', '__rhadd')}({one()}, {one()})",
            lambda: f"{self.pick('ilogb', 'llrint', 'llround', 'isnan', 'isinf')}(({real})odd({self.input()}))",
            lambda: f"__{real}2{self.pick('int', 'uint', 'll', 'ull')}_r{self.pick(*'nzud')}(odd({self.input()}))",
        )()

    def statement(self, depth):
        target, value = self.pick(*VARIABLES), lambda: self.integer(self.pick(1, 2, 3))
        unsigned = self.pick(*(name for name, kind in VARIABLES.items() if kind in UNSIGNED[2:]))
        block = lambda: "{ " + " ".join(self.statement(depth - 1) for _ in range(2)) + " }"
        simple = [
            lambda: f"fold(h, {value()});",
            lambda: f"fold(h, {value()});",
            lambda: f"fold(h, {self.real(2)});",
            lambda: f"fold(h, {target} = {value()});",
            lambda: f"fold(h, {unsigned} <<= {self.shift_count()}); {unsigned} += h;",
            lambda: f"fold(h, {target} >>= {self.shift_count()}); {target} ^= h;",
            lambda: f"fold(h, {self.pick(f'{target} >>', f'{unsigned} <<')} {self.shift_count()});",
            lambda: f"fold(h, {unsigned} *= {self.exact()});",
            lambda: f"{{ int n = count(h).{self.pick('K', 'E')}; fold(h, n); }}",
            lambda: f"{{ dim3 d{self.pick('', '{}', '(t)', ' = t', '(t, 2)', '{t, 3, 4}', ' = dim3()', ' = threadIdx')};"
            " fold(h, d.x * 100 + d.y * 10 + d.z); }",
            lambda: f"{{ dim3 d[3]{self.pick('', ' = {}', ' = {dim3(t, 2)}', ' = {t, 5}')};"
            " fold(h, d[t % 3].x * 100 + d[t % 3].y * 10 + d[t % 3].z); }",
        ]
        nested = [
            lambda: f"if ({value()} & 1) {block()} else {block()}",
            lambda: f"for (int i = {self.input()} % 3; i > 0; i--) {block()}",
            lambda: f"for (int i = 0; i < in[7] % 5; i++) {block()}",
        ]
        return self.pick(*simple, *(nested if depth > 0 else []))()

    def exchange(self):
        """Threads pass values through shared memory, after some of them have returned."""
        leave = f"if ({self.input()} % {self.pick(3, 5, 9)} == 0) {{ out[t] = h; return; }}"
        meet = (f"s[threadIdx.x] = h; __syncthreads(); fold(h, s[(threadIdx.x + {self.pick(1, 5, 8)}) % {THREADS}]);"
                " __syncthreads();")
        return self.pick(
            f"{leave} {meet}",
            f"for (int i = 0; i < 3; i++) {{ const Hash kept = h * i; {meet} fold(h, kept); {leave} }}",
            f"if (blockIdx.x == 1) {{ {leave} {meet} }}",
            f"for (int i = 0;; i++) {{ {leave} if (i == 1) continue; if (i > 2) break; {meet} }}",
            f"for (int i = 0; i < 2; i++) {{ int j = in[i] % 3; do {{ if (j != 1) {{ {meet} }} {leave} }} while (j--); }}",
            f"{leave} for (int i = 0; i < 3; i++) switch (in[i] % 3) {{ case 0: {meet} case 1: h++; break; default: {meet} }}",
            meet)

    def kernel(self, name):
        lines = [f"const unsigned t = blockIdx.x * {THREADS} + threadIdx.x;", "Hash h = t;",
                 f"__shared__ Hash s[{THREADS}]; s[threadIdx.x] = t; __syncthreads();"]
        lines += [f"{kind} {name} = {self.input()} * 0x9e3779b97f4a7c15ull;" for name, kind in VARIABLES.items()]
        lines += [self.exchange() if self.random.randrange(8) == 0 else self.statement(1) for _ in range(6)]
        body = "".join(f"    {line}\n" for line in lines)
        return f"__global__ void {name}(const int *in, Hash *out)\n{{\n{body}    out[t] = h;\n}}\n"


def source(seed, names):
    writer = Writer(seed)
    return HEAD + "\n".join(writer.kernel(name) for name in names)


def record(seed, names, results):
    launches = "".join(f"{name}<<<{BLOCKS}, {THREADS}>>>(in, out + {i * BLOCKS * THREADS});\n" for i, name in enumerate(names))
    main = f"""
#include <cstdio>
int main() {{
    static int values[256]; static Hash hashes[{len(names) * BLOCKS * THREADS}];
    for (int i = 0; i < 256; i++) values[i] = (i * 37 + 11) % 101;
    int *in; Hash *out;
    cudaMalloc(&in, sizeof values); cudaMalloc(&out, sizeof hashes);
    cudaMemcpy(in, values, sizeof values, cudaMemcpyHostToDevice);
    {launches}
    return cudaMemcpy(hashes, out, sizeof hashes, cudaMemcpyDeviceToHost) || !fwrite(hashes, sizeof hashes, 1, stdout);
}}"""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "random.cu").write_text(source(seed, names) + main)
        subprocess.run("nvcc -std=c++17 -arch=sm_90 -w --expt-relaxed-constexpr random.cu".split(), cwd=folder, check=True)
        results.write_bytes(subprocess.run(["./a.out"], cwd=folder, stdout=subprocess.PIPE, check=True).stdout)


def workspace(seed, names, results):
    count, hashes = BLOCKS * THREADS, memoryview(results.read_bytes()).cast("Q").tolist()
    Path("random.cu").write_text(source(seed, names))
    Path("random.kiln").write_text(json.dumps({
        "format": 1,
        "programs": {"main": {"sources": ["random.cu"]}},
        "buffers": {"in": {"type": "int", "shape": [256], "init": {"expr": "(i * 37 + 11) % 101"}}}
        | {name: {"type": "ulong", "shape": [count]} for name in names},
        "steps": [{"launch": name, "global": [count], "local": [THREADS], "args": ["in", name]} for name in names],
        "checks": [{"buffer": name, "expect": {"values": hashes[i * count:(i + 1) * count]}} for i, name in enumerate(names)],
    }))


if __name__ == "__main__":
    if len(sys.argv) != 5 or sys.argv[1] not in ("record", "workspace"):
        sys.exit(__doc__)
    action = record if sys.argv[1] == "record" else workspace
    action(int(sys.argv[2]), [f"k{i}" for i in range(int(sys.argv[3]))], Path(sys.argv[4]))
