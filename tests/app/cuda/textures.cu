#include "modern.cuh"

// Each picture holds the 256 inputs: as 16 × 16, as 4 × 8 × 8, or in a row.

__device__ float around(cudaTextureObject_t picture, float x, float y)
{
    return tex2D<float>(picture, x - 1, y) + 2 * tex2D<float>(picture, x, y + 3);
}

__global__ void texture_points(const int *, float *out, cudaTextureObject_t picture)
{
    const auto sample = [=](int i) { return around(picture, i % 20 - 1.5f, i / 12 + 0.5f); };
    out[own()] = sample(own());
}

// The weights are sixteenths, which NVIDIA's 8 bits of fraction hold exactly.
__global__ void texture_filtered(const int *, float *out, cudaTextureObject_t picture)
{
    out[own()] = tex2D<float>(picture, (own() * 3 - 100) / 256.0f, own() * 5 / 256.0f);
}

__global__ void texture_volume(const int *, int *out, cudaTextureObject_t volume)
{
    out[own()] = tex3D<int>(volume, own() % 9, own() % 7, own() % 5);
}

__global__ void texture_row(const int *, int *out, cudaTextureObject_t row)
{
    out[own()] = tex1Dfetch<int>(row, 2 * own() - 20);
}

__global__ void surface_reads(const int *, int *out, cudaSurfaceObject_t surface)
{
    const int x = own() % 20 - 2, y = own() / 11;
    out[own()] = surf2Dread<int>(surface, 4 * x, y, cudaBoundaryModeClamp) + 100 * surf2Dread<int>(surface, 4 * x, y, cudaBoundaryModeZero);
}
