// Each kernel runs as 2 blocks of 96 threads, reads 256 integers from -50 to 50, and writes 192 numbers.
#pragma once

constexpr int threads = 96;

__device__ inline int own() { return blockIdx.x * threads + threadIdx.x; }
