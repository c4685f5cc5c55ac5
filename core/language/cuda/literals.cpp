#include "core/language/cuda/literals.h"

#include "core/model/text.h"

#include <cmath>
#include <limits>
#include <memory>

namespace kiln::cuda {
namespace {

std::string realText(double value, bool isFloat)
{
    if (!std::isfinite(value))
        return fmt::format("{}{}{}", value < 0 ? "-" : "", isFloat ? "" : "(double)",
                           std::isnan(value) ? "NAN" : "INFINITY");
    const std::string digits = isFloat ? fmt::to_string(static_cast<float>(value)) : fmt::to_string(value);
    return digits + (digits.find_first_of(".e") == std::string::npos ? ".0" : "") + (isFloat ? "f" : "");
}

std::string integerText(CXEvalResult result, CXType type)
{
    const long long bytes = clang_Type_getSizeOf(type);
    const char* size = bytes == 8 ? "l" : "";
    if (clang_EvalResult_isUnsignedInt(result) && bytes >= 4) {
        const unsigned long long value = clang_EvalResult_getAsUnsigned(result);
        return value > 0xffff ? fmt::format("{:#x}u{}", value, size) : fmt::format("{}u{}", value, size);
    }
    const long long value = clang_EvalResult_getAsLongLong(result);
    const bool isLowest =
        value == (bytes == 8 ? std::numeric_limits<long long>::min() : std::numeric_limits<int>::min());
    return isLowest ? fmt::format("({}{} - 1)", value + 1, size) : fmt::format("{}{}", value, size);
}

} // namespace

std::optional<Code> literalFor(CXCursor expression)
{
    const CXType type = canonicalTypeOf(expression);
    const std::unique_ptr<void, void (*)(CXEvalResult)> result(
        isNumber(type) ? clang_Cursor_Evaluate(expression) : nullptr, clang_EvalResult_dispose);
    const CXEvalResultKind kind = result ? clang_EvalResult_getKind(result.get()) : CXEval_UnExposed;
    if (kind != CXEval_Int && kind != CXEval_Float)
        return {};
    std::string text = kind == CXEval_Int
                         ? integerText(result.get(), type)
                         : realText(clang_EvalResult_getAsDouble(result.get()), type.kind == CXType_Float);
    const bool isBare = text.front() != '-' && text.front() != '(';
    return Code{std::move(text), isBare ? Code::Binding::Postfix : Code::Binding::Prefix};
}

std::string stringOf(CXCursor literal)
{
    return replaced(nameOf(literal), "?", "\\?");
}

std::string formatStringOf(CXCursor literal)
{
    std::string text = stringOf(literal);
    for (auto at = text.find('%'); at != std::string::npos; at = text.find('%', at + 1)) {
        at = text.find_first_not_of("-+ #0123456789.*", at + 1); // the closing quote at the latest
        const std::size_t length = text.find_first_not_of("lztj", at) - at;
        text.replace(at, length,
                     length > 0 && std::string_view("diouxX").find(text[at + length]) != std::string_view::npos ? "l"
                                                                                                                : "");
    }
    return text;
}

} // namespace kiln::cuda
