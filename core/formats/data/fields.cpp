#include "core/formats/data/fields.h"

#include "core/formats/data/npy.h"
#include "core/model/error.h"
#include "core/model/text.h"

namespace kiln {
namespace {

struct Part
{
    const Type& type;
    std::size_t offset = 0;
    std::string path;

    Part inner(const Member& member) const
    {
        return {member.type, offset + member.offset, joinPlace(path, member.name)};
    }
    Part item(std::size_t index) const
    {
        const Type& each = type.members.front().type;
        return {each, offset + index * each.size, path + indexPlace(index)};
    }
    Component number(std::size_t index) const
    {
        const Component& component = type.components[index];
        return {joinPlace(path, component.name), offset + component.offset, component.scalar};
    }
};

bool isPresent(const Member& wanted, const Type& record)
{
    if (!wanted.name.empty())
        return findNamed(record.members, wanted.name);
    return std::ranges::any_of(wanted.type.members, [&](const Member& inner) { return isPresent(inner, record); });
}

class Matcher
{
public:
    Matcher(const Contents& records, const Type& type)
        : m_records(records)
        , m_type(type)
    {
    }

    /// An element that is an array takes one record for each item.
    void matchElement(const Part& to)
    {
        if (to.type.kind != Type::Kind::Array)
            return match({m_records.item, m_taken++ * m_records.item.size}, {to.type, to.offset});
        for (std::size_t i = 0; i < to.type.length(); ++i)
            matchElement(to.item(i));
    }

    std::vector<Move> moves;

private:
    void match(const Part& from, const Part& to)
    {
        if (!holdsRecords(from.type))
            return matchNumbers(from, to);
        if (from.type.kind == Type::Kind::Array || to.type.kind == Type::Kind::Array) {
            if (from.type.kind != to.type.kind || from.type.length() != to.type.length())
                mismatch(from, to);
            for (std::size_t i = 0; i < to.type.length(); ++i)
                match(from.item(i), to.item(i));
        } else if (to.type.isAggregate()) {
            matchMembers(from, to);
        } else {
            matchLanes(from, to);
        }
    }

    void matchNumbers(const Part& from, const Part& to)
    {
        const std::size_t count = to.type.components.size();
        // NumPy users often spell out the fourth lane that pads a 3-lane vector.
        const bool isPadded = !to.type.isAggregate() && count == 3 && from.type.components.size() == 4;
        if (from.type.components.size() != count && !isPadded)
            mismatch(from, to);
        for (std::size_t i = 0; i < count; ++i)
            moves.push_back({from.number(i), to.number(i)});
    }

    void matchMembers(const Part& from, const Part& to)
    {
        std::span<const Member> members = to.type.members;
        if (to.type.kind == Type::Kind::Union) {
            const auto given = std::ranges::find_if(members, [&](const Member& m) { return isPresent(m, from.type); });
            members = given == members.end() ? members.first(1) : std::span(&*given, 1);
        }
        for (const Member& member : members) {
            if (!member.type.isOpaque())
                match(member.name.empty() ? from : field(from, member.name), to.inner(member));
        }
    }

    void matchLanes(const Part& from, const Part& to)
    {
        if (to.type.components.size() == 1 && from.path.empty())
            refuse("{} holds records with the fields {}. Give the buffer a struct \"type\" in place of {}, or none.",
                   m_records.name(), fmt::join(namesOf(from.type.members), ", "), m_type.name);
        if (to.type.components.size() == 1)
            mismatch(from, to);
        for (std::size_t lane = 0; const Component& component : to.type.components) {
            const std::string numbered = fmt::format("s{:x}", lane++); // as PyOpenCL calls it
            const Part part = field(from, findNamed(from.type.members, numbered) ? numbered : component.name);
            match(part,
                  {vectorType(component.scalar), to.offset + component.offset, joinPlace(to.path, component.name)});
        }
    }

    Part field(const Part& record, const std::string& name) const
    {
        if (const Member* member = findNamed(record.type.members, name))
            return record.inner(*member);
        const std::string path = joinPlace(record.path, name);
        for (const std::string& unusable : m_records.unusableFields) {
            if (unusable.starts_with(path + " ("))
                refuse("In {}, the field {} has a type that OpenCL lacks; convert it with astype().", m_records.name(),
                       unusable);
        }
        refuse("{} has no field {}, which {} needs. {}", m_records.name(), inQuotes(path), m_type.name,
               suggestion(name, namesOf(record.type.members)));
    }

    [[noreturn]] void mismatch(const Part& from, const Part& to) const
    {
        refuse("The field {} is {} in {}, and {} in {}.", inQuotes(from.path), from.type.name, m_records.name(),
               to.type.name, m_type.name);
    }

    const Contents& m_records;
    const Type& m_type;
    std::size_t m_taken = 0;
};

} // namespace

std::vector<Move> matchFields(const Contents& records, const Type& type)
{
    Matcher matcher(records, type);
    matcher.matchElement({type});
    return std::move(matcher.moves);
}

} // namespace kiln
