// Kernels as people write them, each of which must run on a guessed launch.

kernel void saxpy(float a, global const float *x, global float *y, int n) {
    int i = get_global_id(0);
    if (i < n) y[i] += a * x[i];
}

kernel void transpose(global const float *in, global float *out, int width, int height) {
    int x = get_global_id(0), y = get_global_id(1);
    out[x * height + y] = in[y * width + x];
}

kernel void volume(global float *out, int nx, int ny, int nz) {
    out[(get_global_id(2) * ny + get_global_id(1)) * nx + get_global_id(0)] = nz;
}

kernel void stencil(global const float *in, global float *out) {
    int i = get_global_id(0);
    out[i] = in[i] + in[i + 1] + in[i + 2];
}

kernel void heat(global const float *src, global float *dst, int w, int h) {
    int x = get_global_id(0), y = get_global_id(1), i = y * w + x;
    if (x > 0 && y > 0 && x < w - 1 && y < h - 1) dst[i] = src[i - 1] + src[i + 1] + src[i - w] + src[i + w];
}

kernel void matmul(int M, int N, int K, global const float *A, global const float *B, global float *C) {
    int row = get_global_id(0), col = get_global_id(1);
    float sum = 0;
    for (int k = 0; k < K; ++k) sum += A[k * M + row] * B[col * K + k];
    C[col * M + row] = sum;
}

kernel void matvec(global const float *m, global const float *v, global float *out, int rows, int cols) {
    int r = get_global_id(0);
    float sum = 0;
    for (int c = 0; c < cols; ++c) sum += m[r * cols + c] * v[c];
    out[r] = sum;
}

kernel void rowSums(global const float *m, global float *out, int n) {
    global const float *row = m + get_global_id(0) * n;
    float sum = 0;
    int c = 0;
    while (c < n) sum += row[c++];
    out[get_global_id(0)] = sum;
}

kernel void reduce(global const float *in, global float *partial, local float *scratch) {
    int l = get_local_id(0), i = get_group_id(0) * get_local_size(0) * 2 + l;
    scratch[l] = in[i] + in[i + get_local_size(0)];
    for (int s = get_local_size(0) / 2; s > 0; s >>= 1) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (l < s) scratch[l] += scratch[l + s];
    }
    if (l == 0) partial[get_group_id(0)] = scratch[0];
}

#define TILE 16
#define AT(x, y) ((y) * n + (x))
kernel void tiled(global const float *in, global float *out, int n) {
    local float tile[TILE][TILE + 1];
    int x = get_local_id(0), y = get_local_id(1), bx = get_group_id(0) * TILE, by = get_group_id(1) * TILE;
    tile[y][x] = in[AT(bx + x, by + y)];
    barrier(CLK_LOCAL_MEM_FENCE);
    out[AT(by + x, bx + y)] = tile[x][y];
}

__attribute__((reqd_work_group_size(48, 1, 1))) kernel void required(global int *out) {
    out[get_global_id(0)] = get_local_size(0);
}

kernel void convolve(global const float *in, constant float *weights, global float *out, int w, int h, int radius) {
    int x = get_global_id(0), y = get_global_id(1);
    float sum = 0;
    for (int d = -radius; d <= radius; ++d) sum += weights[d + radius] * in[y * w + clamp(x + d, 0, w - 1)];
    out[y * w + x] = sum;
}

kernel void histogram(global const uchar *data, global uint *bins) { atomic_inc(&bins[data[get_global_id(0)]]); }

kernel void vectors(global const float *in, global float *out) {
    vstore4(2 * vload4(get_global_id(0), in), get_global_id(0), out);
}

kernel void recast(global const float *in, global float *out) {
    ((global float8 *)out)[get_global_id(0)] = ((global const float8 *)in)[get_global_id(0)];
}

kernel void grey(global const uchar *rgb, global uchar *out, int width, int height) {
    int i = get_global_id(1) * width + get_global_id(0);
    i *= 3;
    out[i / 3] = (rgb[i] + rgb[i + 1] + rgb[i + 2]) / 3;
}

kernel void strided(global float *data, int n) {
    for (int i = get_global_id(0); i < n; i += get_global_size(0)) data[i] *= 2;
}

kernel void gather(global const int *index, global const float4 *in, global float4 *out, float4 shift) {
    out[get_global_id(0)] = in[index[get_global_id(0)]] + shift;
}

kernel void chunks(global int *out) {
    int start = get_global_id(0) * 8;
    for (int i = start; i < start + 8; ++i) *(out + i) = i;
}

kernel void assigned(global const float *in, global float *out) {
    int i;
    i = get_global_id(0);
    in += 4 * i;
    out[2 * i + 1] = in[3];
}

kernel void single(global int *out) { out[0] = 42; }

kernel void idle() {}

kernel void picture(read_only image2d_t in, sampler_t how, write_only image2d_t out)
{
    int2 at = (int2)(get_global_id(0), get_global_id(1));
    write_imagef(out, at, read_imagef(in, how, at));
}

uint labelAt(read_only image2d_t image, int2 at) { return read_imageui(image, at).x; }
kernel void labels(read_only image2d_t in, global uint *out, int width)
{
    int2 at = (int2)(get_global_id(0), get_global_id(1));
    out[at.y * width + at.x] = labelAt(in, at);
}

typedef enum { EULER, VERLET } Method;
typedef struct { float3 pos; int neighbour; } Body;
typedef struct { int n; float dt; Method method; union { float gain; int bits; }; float weights[3]; } Settings;
kernel void bodies(global Body *all, Settings s)
{
    int i = get_global_id(0);
    if (i < s.n)
        all[i].pos.x = all[all[i].neighbour].pos.y * s.dt;
}

kernel void rows(global float (*table)[4]) { table[get_global_id(0)][3] = 1; }
