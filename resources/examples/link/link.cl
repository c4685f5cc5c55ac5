// This program sees only a declaration. The linker finds the function in the library.
#include "chebyshev.h"

kernel void tabulate(global const float *x, global float *y, int degree)
{
    int i = get_global_id(0);
    y[i] = chebyshev(degree, x[i]);
}
