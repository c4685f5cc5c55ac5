// Each kernel runs as 2 × 2 blocks of 8 × 4 threads, reads 256 integers from -50 to 50, and writes 128 numbers.
#pragma once

#include <cfloat>
#include <climits>
#include <cstdint>

constexpr int blockSize = 32;

__device__ inline int thread() { return threadIdx.y * blockDim.x + threadIdx.x; }
__device__ inline int block() { return blockIdx.y * gridDim.x + blockIdx.x; }
__device__ inline int id() { return block() * blockSize + thread(); }
