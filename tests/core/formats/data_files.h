#pragma once

#include "core/formats/data/data_file.h"
#include "tests/support/scratch.h"
#include "tests/support/verify.h"

#include <cstring>

namespace kiln::test {

/// Fields at their natural alignment, as a compiler lays them out.
inline Type structOf(std::vector<Member> members, Type::Kind kind = Type::Kind::Struct)
{
    std::size_t end = 0, widest = 1;
    for (Member& member : members) {
        std::size_t alignment = member.type.isAggregate() ? 8 : member.type.size;
        member.offset = kind == Type::Kind::Union ? 0 : (end + alignment - 1) / alignment * alignment;
        end = std::max(end, member.offset + member.type.size);
        widest = std::max(widest, alignment);
    }
    return aggregateType(kind, "S", (end + widest - 1) / widest * widest, std::move(members));
}

inline Type arrayOf(const Type& item, std::size_t length)
{
    return aggregateType(Type::Kind::Array, item.name + indexPlace(length), item.size * length, {{.type = item}});
}

/// A built-in type, "" for none, or S: struct { int id; float2 pos; }.
inline Type typeNamed(std::string_view name)
{
    if (name == "S")
        return structOf({{"id", 0, vectorType(Scalar::Int)}, {"pos", 0, vectorType(Scalar::Float, 2)}});
    return name.empty() ? Type() : builtinType(name).value();
}

/// Completes the layout, and converts the file as a run does.
inline Bytes load(const std::filesystem::path& path, BufferLayout& layout, const std::optional<Number>& scale = {})
{
    completeLayout(layout, path);
    Bytes all;
    readDataFile(openDataFile(path, layout, scale),
                 [&](const Bytes& piece) { all.insert(all.end(), piece.begin(), piece.end()); });
    if (all.size() != layout.bytes())
        throw std::logic_error("The file gave another number of bytes than the buffer has.");
    return all;
}

/// "float 2 × 2: 1 2 3 4", or the refusal.
inline std::string shown(const std::filesystem::path& path, BufferLayout layout,
                         const std::optional<Number>& scale = {})
{
    std::string text;
    const Outcome outcome = attempt([&] {
        const Bytes all = load(path, layout, scale);
        text = fmt::format("{} {}:", layout.type.name, formatShape(layout.shape));
        for (std::size_t at = 0; at < all.size(); at += layout.type.size)
            text += " " + formatElement(layout.type, &all[at]);
    });
    return outcome.ok() ? text : outcome.text();
}

inline void save(const std::filesystem::path& path, const BufferLayout& layout, const Bytes& all)
{
    saveDataFile(path, layout, [&](std::uint64_t first, std::uint64_t count) {
        return Bytes(&all[first * layout.type.size], all.data() + (first + count) * layout.type.size);
    });
}

/// The numbers as they lie in memory.
template<typename T>
std::string bytesOf(const std::vector<T>& numbers)
{
    return {reinterpret_cast<const char*>(numbers.data()), numbers.size() * sizeof(T)};
}

} // namespace kiln::test
