// The compiled part of fmt, so that the worker is one file that can be copied to a server without that library.
#define FMT_HEADER_ONLY
#include <fmt/format.h>
