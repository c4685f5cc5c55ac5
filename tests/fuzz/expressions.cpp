#include "core/model/error.h"
#include "core/model/params.h"
#include "core/model/queries.h"
#include "core/model/workspace_text.h"
#include "tests/fuzz/harness.h"

#include <limits>

// Expressions, and the other texts that a user types into a field.

namespace kiln::fuzz {
namespace {

/// What is stored without a refusal reads back as itself, unless a float rounds it.
void storeAsEachScalar(const Number& value)
{
    for (const Scalar scalar :
         {Scalar::Char, Scalar::UShort, Scalar::Long, Scalar::ULong, Scalar::Half, Scalar::Float}) {
        std::array<std::byte, 8> bytes{};
        if (!value.whole() && !isFloating(scalar))
            continue;
        if (attempt([&] { storeScalar(scalar, value, bytes.data()); }).ok())
            expect(isFloating(scalar) || loadScalar(scalar, bytes.data()).whole() == value.whole(), "It was wrapped.");
    }
}

/// A name gives the same value as a param, which is folded while parsing, and as a variable.
void evaluateBothWays(std::string_view input, Scope scope)
{
    const std::array<Number, 3> values{std::numeric_limits<std::uint64_t>::max(), -3, 0.5};
    const std::vector<std::string> names{"i", "x", "y"};
    const Number late = Expression::parse(input, scope.with(names)).evaluate(values);
    for (std::size_t i = 0; i < names.size(); ++i)
        scope.numbers[names[i]] = values.at(i);
    expectTaken("With params, it", [&] { expect(evaluate(input, scope).text() == late.text(), "its value differs"); });
    storeAsEachScalar(late);
}

} // namespace

void feedExpression(std::string_view input)
{
    const Scope scope{.numbers = {{"N", 512}, {"Z", 0}}, .texts = {{"T", "float"}}};
    namesIn(input);
    builtinType(input);
    if (input.starts_with('='))
        describe(parseValue(input.substr(1)));
    else if (input.starts_with('?'))
        query::parseCondition(input.substr(1), scope).evaluate(std::array<Number, 5>{1.5, 7, 1, 2, 3});
    else if (input.find('$') != std::string_view::npos)
        substitute(input, scope);
    else
        evaluateBothWays(input, scope);
}

} // namespace kiln::fuzz
