#include "widgets/common/opencl_lexer.h"

#include "core/model/text.h"
#include "core/model/types.h"
#include "widgets/common/style/theme.h"

namespace kiln {
namespace {

constexpr const char* languageKeywords =
    "break case const continue default do else enum extern false for goto if inline register restrict return signed "
    "sizeof static struct switch true typedef union unsigned vec_step volatile while __attribute__ kernel __kernel "
    "global __global local __local constant __constant private __private generic __generic read_only __read_only "
    "write_only __write_only read_write __read_write pipe "
    // CUDA
    "__global__ __device__ __host__ __shared__ __constant__ __restrict__ __forceinline__ template typename namespace "
    "using auto constexpr nullptr";

constexpr const char* otherTypes =
    "void bool size_t ptrdiff_t intptr_t uintptr_t sampler_t event_t queue_t image1d_t image1d_array_t "
    "image1d_buffer_t image2d_t image2d_array_t image2d_depth_t image3d_t atomic_int atomic_uint atomic_long "
    "atomic_ulong atomic_float atomic_double atomic_flag";

constexpr const char* plainBuiltins =
    "get_work_dim get_global_size get_global_id get_global_offset get_global_linear_id get_local_size get_local_id "
    "get_local_linear_id get_num_groups get_group_id get_sub_group_size get_sub_group_id get_sub_group_local_id "
    "barrier work_group_barrier sub_group_barrier mem_fence read_mem_fence write_mem_fence printf prefetch "
    "async_work_group_copy async_work_group_strided_copy wait_group_events acos acosh acospi asin asinh asinpi atan "
    "atan2 atanh atanpi atan2pi cbrt ceil copysign cosh cospi erf erfc expm1 fabs fdim floor fma fmax fmin fmod fract "
    "frexp hypot ilogb ldexp lgamma log1p logb mad maxmag minmag modf nan nextafter pow pown remainder remquo rint "
    "rootn round sincos sinh sinpi tanh tanpi tgamma trunc abs abs_diff add_sat hadd rhadd clamp clz ctz mad_hi "
    "mad_sat max min mul_hi rotate sub_sat upsample popcount mad24 mul24 degrees mix radians step smoothstep sign "
    "cross dot distance length normalize fast_distance fast_length fast_normalize isequal isnotequal isgreater "
    "isgreaterequal isless islessequal isfinite isinf isnan isnormal signbit any all bitselect select shuffle "
    "shuffle2 read_imagef read_imagei read_imageui read_imageh write_imagef write_imagei write_imageui write_imageh "
    "get_image_width get_image_height get_image_depth get_image_dim "
    // CUDA
    "threadIdx blockIdx blockDim gridDim __syncthreads";

std::string typeWords()
{
    return fmt::format("{} {}", otherTypes, fmt::join(builtinTypeNames(), " "));
}

std::string builtinWords()
{
    std::string words = plainBuiltins;
    for (const std::string& name : split("cos divide exp exp2 exp10 log log2 log10 powr recip rsqrt sin sqrt tan", ' '))
        words += fmt::format(" native_{0} half_{0}{1}", name, name == "divide" || name == "recip" ? "" : " " + name);
    for (const std::string& name : split("add sub xchg inc dec cmpxchg min max and or xor", ' '))
        words += fmt::format(" atomic_{0} atom_{0}", name);
    for (const char* lanes : {"", "2", "3", "4", "8", "16"})
        words += fmt::format(" vload{0} vstore{0} vload_half{0} vstore_half{0}", lanes);
    for (const std::string& type : builtinTypeNames())
        words += fmt::format(" as_{0} convert_{0} convert_{0}_sat convert_{0}_rte convert_{0}_sat_rte", type);
    return words;
}

} // namespace

OpenClLexer::OpenClLexer(QObject* parent)
    : QsciLexerCPP(parent)
{
    setFoldCompact(false);
    setFoldComments(true);
}

const char* OpenClLexer::keywords(int set) const
{
    static const std::string types = typeWords();
    static const std::string builtins = builtinWords();
    return set == 1 ? languageKeywords : set == 2 ? types.c_str() : set == 4 ? builtins.c_str() : nullptr;
}

void OpenClLexer::restyle()
{
    const Colors& c = colors();
    styleLexer(*this, {{c.keyword, {Keyword}},
                       {c.type, {KeywordSet2}},
                       {c.builtin, {GlobalClass}},
                       {c.number, {Number}},
                       {c.string, {DoubleQuotedString, SingleQuotedString, UnclosedString}},
                       {c.directive, {PreProcessor}},
                       {c.comment,
                        {Comment, CommentLine, CommentDoc, CommentLineDoc, CommentDocKeyword, CommentDocKeywordError,
                         PreProcessorComment, PreProcessorCommentLineDoc}}});
}

void styleLexer(QsciLexer& lexer, std::initializer_list<std::pair<QColor, std::vector<int>>> styles)
{
    lexer.setDefaultPaper(colors().base);
    lexer.setDefaultColor(colors().text);
    lexer.setDefaultFont(editorFont());
    lexer.setPaper(colors().base);
    lexer.setColor(colors().text);
    lexer.setFont(editorFont());
    lexer.setEolFill(false);
    for (const auto& [color, numbers] : styles) {
        for (const int number : numbers)
            lexer.setColor(color, number);
    }
}

} // namespace kiln
