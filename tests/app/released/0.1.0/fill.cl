// Translated from CUDA by Kiln.
// To divide as CUDA does, build with -cl-fp32-correctly-rounded-divide-sqrt.

kernel void fill(global int *out)
{
    out[(uint)get_local_id(0)] = 7;
}

