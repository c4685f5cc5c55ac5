#pragma once

#include <string_view>

namespace kiln {

/// Macros that take the place of the built-ins which Oclgrind's search for uninitialised values gets wrong.
///
/// - It gives up on those that write through a private pointer.
/// - It strides both sides of a strided copy.
/// - It takes what an image gives for initialised or not by chance. A built-in that it does not know gives a clean
///   result, and core/engine/simulation/explanation.cpp drops the complaint about that one's argument, by its number.
constexpr std::string_view builtinOverrides = R"(
#define KILN_SPLIT(x, p, part, rest) ({ __typeof__((x) + 0) kiln_x = (x); *(p) = part(kiln_x); rest; })
#define sincos(x, p) KILN_SPLIT(x, p, cos, sin(kiln_x))
#define fract(x, p) KILN_SPLIT(x, p, floor, kiln_x - floor(kiln_x))
#define modf(x, p) KILN_SPLIT(x, p, trunc, kiln_x - trunc(kiln_x))

static int __attribute__((overloadable)) kiln_is_local(local void *p) { return 1; }
static int __attribute__((overloadable)) kiln_is_local(global void *p) { return 0; }
#define async_work_group_strided_copy(to, from, count, stride, event) ({ \
    size_t kiln_step = (stride), kiln_in = kiln_is_local(to); \
    for (size_t kiln_i = get_local_id(0) + get_local_size(0) * (get_local_id(1) + get_local_size(1) * get_local_id(2)); \
         kiln_i < (count); kiln_i += get_local_size(0) * get_local_size(1) * get_local_size(2)) \
        (to)[kiln_in ? kiln_i : kiln_i * kiln_step] = (from)[kiln_in ? kiln_i * kiln_step : kiln_i]; \
    async_work_group_copy(to, from, 0, event); })

#define KILN_CLEAN(x) rotate(x, (__typeof__(x))1263094784)
#define read_imagef(...) as_float4(KILN_CLEAN(as_uint4(read_imagef(__VA_ARGS__))))
#define read_imagei(...) KILN_CLEAN(read_imagei(__VA_ARGS__))
#define read_imageui(...) KILN_CLEAN(read_imageui(__VA_ARGS__))
#define get_image_width(x) KILN_CLEAN(get_image_width(x))
#define get_image_height(x) KILN_CLEAN(get_image_height(x))
#define get_image_depth(x) KILN_CLEAN(get_image_depth(x))
#define get_image_dim(x) KILN_CLEAN(get_image_dim(x))
#define get_image_array_size(x) KILN_CLEAN(get_image_array_size(x))
#define get_image_channel_order(x) KILN_CLEAN(get_image_channel_order(x))
#define get_image_channel_data_type(x) KILN_CLEAN(get_image_channel_data_type(x))
)";

} // namespace kiln
