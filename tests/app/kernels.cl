// One program for most tests of runs, so that the driver's cache spares them a build each.

typedef float real; typedef real scalar; typedef uchar byte; enum Mode { Off, On };
#define I get_global_id(0)
kernel void idle() {}
kernel void axpy(real a, global const real *x, global real *y, int n) { if (I < n) y[I] += a * x[I]; }
kernel void ids(global int *out) { out[(get_global_id(2) * 3 + get_global_id(1)) * 4 + I] = 100 * get_global_id(2) + 10 * get_global_id(1) + I; }
kernel void scalars(scalar a, byte b, short c, enum Mode d, double e, global double *out) { out[0] = a; out[1] = b; out[2] = c; out[3] = d; out[4] = e; }
kernel void longs(ulong a, long b, global ulong *out) { out[0] = a; out[1] = b; }
kernel void vectors(float3 a, char2 b, int16 c, global float3 *out) { out[I] += a * b.y + c.sf; }
kernel void lookup(constant int *table, global int *out, global int *absent) { out[I] = absent ? -1 : table[3 - I]; }
kernel void reverse(local int4 *a, local char *b, global int *out) {
    int l = get_local_id(0); a[l] = I; b[l] = 1; barrier(CLK_LOCAL_MEM_FENCE); out[I] = a[3 - l].w * b[3 - l]; }
kernel __attribute__((reqd_work_group_size(3, 2, 1))) void fixed(global int *out) { out[0] = 10 * get_local_size(0) + get_local_size(1); }
kernel void normalize(global const int *in, global int *out, int step) { out[I] = in[I] * 10 + step; }
kernel void halves(global const half *in, global float *out) { out[I] = vload_half(I, in); }
