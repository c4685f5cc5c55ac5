#include "core/translator/literals.h"

#include "core/model/text.h"

#include <cmath>
#include <limits>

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

std::string integerText(const llvm::APSInt& number)
{
    const bool isLong = number.getBitWidth() > 32;
    const char* size = isLong ? "l" : "";
    if (number.isUnsigned() && number.getBitWidth() >= 32) {
        const std::uint64_t value = number.getLimitedValue();
        return value > 0xffff ? fmt::format("{:#x}u{}", value, size) : fmt::format("{}u{}", value, size);
    }
    const std::int64_t value = number.extOrTrunc(64).getSExtValue();
    const bool isLowest =
        value == (isLong ? std::numeric_limits<std::int64_t>::min() : std::numeric_limits<int>::min());
    return isLowest ? fmt::format("({}{} - 1)", value + 1, size) : fmt::format("{}{}", value, size);
}

} // namespace

Code literalOf(const APValue& number)
{
    std::string text;
    if (number.isInt()) {
        text = integerText(number.getInt());
    } else {
        llvm::APFloat wide = number.getFloat();
        bool losesDigits = false;
        wide.convert(llvm::APFloat::IEEEdouble(), llvm::APFloat::rmNearestTiesToEven, &losesDigits);
        text = realText(wide.convertToDouble(), &number.getFloat().getSemantics() == &llvm::APFloat::IEEEsingle());
    }
    const bool isBare = text.front() != '-' && text.front() != '(';
    return {
        .text = std::move(text), .binding = isBare ? Binding::Postfix : Binding::Prefix, .form = Code::Form::Temporary};
}

std::optional<Code> literalFor(const Expr* expression, const ASTContext& context)
{
    Expr::EvalResult result;
    if (expression->isValueDependent() || !isNumber(expression->getType())
        || !expression->EvaluateAsRValue(result, context) || result.HasSideEffects
        || !(result.Val.isInt() || result.Val.isFloat()))
        return {};
    return literalOf(result.Val);
}

std::string stringOf(std::string_view text)
{
    std::string literal = "\"";
    for (const unsigned char c : text) {
        literal += c == '\n'                         ? "\\n"
                 : c == '"' || c == '\\' || c == '?' ? fmt::format("\\{:c}", c)
                 : c < ' ' || c > '~'                ? fmt::format("\\{:03o}", c)
                                                     : fmt::format("{:c}", c);
    }
    return literal + '"';
}

std::string formatStringOf(std::string_view format)
{
    std::string text = stringOf(format);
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
