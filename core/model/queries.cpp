#include "core/model/queries.h"

#include "core/model/error.h"
#include "core/model/text.h"

namespace kiln {
namespace {

Type differenceType(const Type& type)
{
    const Type number = vectorType(Scalar::Double);
    const std::size_t count = type.components.size();
    if (type.isAggregate() || type.isOpaque()) {
        std::vector<Member> members;
        for (const Component& component : type.components)
            members.push_back({component.name, members.size() * number.size, number});
        return aggregateType(Type::Kind::Struct, type.name, std::max<std::size_t>(count, 1) * number.size,
                             std::move(members));
    }
    Type lanes = vectorType(Scalar::Double, count);
    for (std::size_t i = 0; i < count; ++i)
        lanes.components[i].name = type.components[i].name;
    return lanes;
}

} // namespace

BufferLayout layoutOf(const DataSource& source, const BufferLayout& buffer)
{
    if (source.part == DataSource::Part::Difference)
        return {buffer.name, differenceType(buffer.type), buffer.shape};
    if (!source.as || *source.as == buffer.type)
        return buffer;
    const std::size_t size = source.as->size;
    if (size == 0)
        refuse("A buffer cannot be read as {}, whose size is not known.", source.as->name);
    Shape shape = buffer.shape;
    if (!shape.empty() && shape.back() * buffer.type.size % size == 0)
        shape.back() = shape.back() * buffer.type.size / size;
    else
        shape = {buffer.bytes() / size};
    return {buffer.name, *source.as, std::move(shape)};
}

Expression query::parseCondition(std::string_view text, const Scope& params)
{
    const Scope scope = params.with({"v", "i", "x", "y", "z"});
    const std::string condition(trimmed(text));
    const std::string word = lowerCase(condition);
    if (condition.empty())
        refuse("Type what to find: a number, a condition such as > 3 or v < 0 && i > 100, nan, or inf.");
    if (word == "nan")
        return Expression::parse("v != v", scope);
    if (word == "inf" || word == "+inf" || word == "-inf") {
        const std::string_view test = word == "inf" ? "abs(v) > " : word == "+inf" ? "v > " : "v < -";
        return Expression::parse(fmt::format("{}{}", test, std::numeric_limits<double>::max()), scope);
    }
    if (word.starts_with('<') || word.starts_with('>') || word.starts_with("==") || word.starts_with("!="))
        return Expression::parse("v " + condition, scope);
    if (word.starts_with('='))
        return Expression::parse("v =" + condition, scope);
    Expression expression = Expression::parse(condition, scope);
    return expression.isConstant() ? Expression::parse("v == (" + condition + ")", scope) : expression;
}

} // namespace kiln
