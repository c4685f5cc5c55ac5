// A library: it has no kernel, and is compiled on its own.
#include "chebyshev.h"

float chebyshev(int degree, float x)
{
    float value = 1.0f, next = x;
    for (int k = 0; k < degree; k++) {
        float after = 2 * x * next - value;
        value = next;
        next = after;
    }
    return value;
}
