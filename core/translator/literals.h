#pragma once

#include "core/translator/code.h"
#include "core/translator/syntax.h"

namespace kiln::cuda {

/// A bool, an integer, a real or an enum.
inline bool isNumber(QualType type)
{
    return type->isIntegralOrEnumerationType() || type->isRealFloatingType();
}

/// An integer or a real, as a literal of its own type.
Code literalOf(const APValue& number);
/// Returns a constant expression's value as a literal, or nothing if it is no number or not constant.
std::optional<Code> literalFor(const Expr* expression, const ASTContext& context);

/// Returns a string literal without trigraphs, which C has and C++17 does not.
std::string stringOf(std::string_view text);
/// A string literal, with printf's conversions as OpenCL has them.
std::string formatStringOf(std::string_view format);

} // namespace kiln::cuda
