#pragma once

// A function with KILN_WIDE is compiled twice, and the loader picks the widest version that the processor has.
#if defined(__x86_64__) && !defined(__clang__)
#define KILN_WIDE __attribute__((target_clones("arch=x86-64-v3", "default"), flatten))
#else
#define KILN_WIDE
#endif
