/* A VECTORIZED function is compiled twice on x86-64, with and without AVX2 and POPCNT, and the
 * loader picks the one that the processor can run. Arm always has their equivalents. */
#pragma once

#include <glib.h>

/* ThreadSanitizer is not ready yet when the loader picks. */
#if defined(__x86_64__) && defined(__GLIBC__) && !defined(__clang__) &&                            \
    !defined(__SANITIZE_THREAD__)
#define VECTORIZED __attribute__((target_clones("avx2", "default")))
#else
#define VECTORIZED
#endif
