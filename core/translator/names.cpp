#include "core/translator/names.h"

#include "core/model/cuda.h"
#include "core/model/text.h"

#include <fmt/format.h>

namespace kiln::cuda {
namespace {

std::set<std::string> wordsOf(std::string_view text)
{
    const std::vector<std::string> words = split(text, ' ');
    return {words.begin(), words.end()};
}

bool startsWithAny(std::string_view name, std::initializer_list<std::string_view> starts)
{
    return std::ranges::any_of(starts, [&](std::string_view start) { return name.starts_with(start); });
}

} // namespace

bool isReservedWord(const std::string& name)
{
    static const auto words = wordsOf(
        "kernel global local constant generic read_only write_only read_write restrict pipe uniform vec_step typeof "
        "half "
        "quad complex imaginary sampler_t event_t queue_t ndrange_t clk_event_t size_t ptrdiff_t intptr_t uintptr_t "
        "image1d_t image1d_array_t image1d_buffer_t image2d_t image2d_array_t image3d_t memory_order memory_scope "
        "MAXFLOAT INFINITY NAN HUGE_VAL HUGE_VALF NULL");
    static const auto scalars = wordsOf("char uchar short ushort int uint long ulong half float double");
    const std::size_t digits = name.find_last_not_of("0123456789") + 1;
    const bool isVector = scalars.contains(name.substr(0, digits))
                       && contains(std::array{"", "2", "3", "4", "8", "16"}, std::string_view(name).substr(digits));
    return isVector || words.contains(name)
        || startsWithAny(name, {"__", "CLK_", "CL_", "cl_", "FLT_", "DBL_", "HALF_", "FP_", "M_PI", "M_1_PI", "M_2_",
                                "M_E_", "M_LN", "M_LOG", "M_SQRT"});
}

bool isBuiltinName(const std::string& name)
{
    static const auto words = wordsOf(
        "abs abs_diff acos acosh acospi add_sat all any asin asinh asinpi atan atan2 atan2pi atanh atanpi barrier "
        "bitselect cbrt ceil clamp clz copysign cos cosh cospi cross ctz degrees distance dot erf erfc exp exp10 exp2 "
        "expm1 fabs fast_distance fast_length fast_normalize fdim floor fma fmax fmin fmod fract frexp hadd hypot "
        "ilogb "
        "isequal isfinite isgreater isinf isless isnan isnormal ldexp length lgamma log log10 log1p log2 logb mad "
        "mad24 "
        "main max maxmag mem_fence min minmag mix modf mul24 mul_hi nan nextafter normalize popcount pow pown powr "
        "prefetch printf radians remainder remquo rhadd rint rootn rotate round rsqrt select shuffle shuffle2 sign "
        "signbit "
        "sin sincos sinh sinpi smoothstep sqrt step sub_sat tan tanh tanpi tgamma trunc upsample");
    return words.contains(name)
        || startsWithAny(name,
                         {"as_", "atom_", "atomic_", "convert_", "get_", "native_", "vload", "vstore", "work_group_"});
}

std::string identifierFrom(std::string_view text)
{
    std::string spaced(text);
    std::ranges::replace_if(
        spaced,
        [](char c) {
            return !isIdentifier(std::string{'_', c});
        },
        ' ');
    return fmt::format("{}", fmt::join(split(spaced, ' '), "_"));
}

std::string Names::unused(const std::string& wanted, const Names* other) const
{
    const std::string renamed = std::string(renamedPrefix) + wanted;
    std::string name = isReservedWord(wanted) || isBuiltinName(wanted) ? renamed : wanted;
    for (int number = 1; has(name) || (other && other->has(name)); ++number)
        name = number == 1 && !wanted.starts_with(renamedPrefix) ? renamed : fmt::format("{}_{}", wanted, number);
    return name;
}

std::string Names::claim(const std::string& wanted, const Names* other)
{
    return *m_taken.insert(unused(wanted, other)).first;
}

} // namespace kiln::cuda
