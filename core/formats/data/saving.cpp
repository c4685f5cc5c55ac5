#include "core/formats/data/saving.h"

#include "core/formats/data/npy.h"
#include "core/formats/data/pandas_header.h"
#include "core/model/error.h"
#include "core/model/text.h"

#include <cstring>

namespace kiln {
namespace {

std::string_view asText(const Bytes& bytes)
{
    return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

std::string pythonTuple(const Shape& shape)
{
    return fmt::format("({}{})", fmt::join(shape, ", "), shape.size() == 1 ? "," : "");
}

std::string npyScalar(Scalar scalar)
{
    return fmt::format("'{}{}'", scalarSize(scalar) == 1 ? '|' : '<', npyCodes.at(static_cast<std::size_t>(scalar)));
}

/// The items of an array, however deeply nested, whose axes are added to `shape`.
const Type& innermost(const Type& type, Shape& shape)
{
    if (type.kind != Type::Kind::Array)
        return type;
    shape.push_back(type.length());
    return innermost(type.members.front().type, shape);
}

std::size_t bytesInUse(const Type& type)
{
    std::size_t bytes = 0;
    for (const Component& component : type.components)
        bytes += scalarSize(component.scalar);
    return bytes;
}

/// The fields of a record: anonymous members are opened up, and a union has only the member that Kiln shows, since the
/// fields of a .npy file cannot overlap.
void collectFields(const Type& type, std::size_t offset, std::vector<Member>& fields)
{
    std::span<const Member> members = type.members;
    if (type.kind == Type::Kind::Union)
        members = {&*std::ranges::max_element(members, {}, [](const Member& m) { return bytesInUse(m.type); }), 1};
    for (const Member& member : members) {
        if (member.type.isOpaque())
            continue;
        if (member.name.empty())
            collectFields(member.type, offset + member.offset, fields);
        else
            fields.push_back({member.name, offset + member.offset, member.type});
    }
    for (std::size_t i = 0; !type.isAggregate() && i < type.components.size(); ++i) {
        const Component& lane = type.components[i];
        fields.push_back({lane.name, offset + lane.offset, vectorType(lane.scalar)});
    }
}

/// A list of fields, with the gaps between them as NumPy itself writes padding.
std::string npyRecord(const Type& type)
{
    std::vector<Member> fields;
    collectFields(type, 0, fields);
    std::vector<std::string> entries;
    std::size_t end = 0;
    const auto padTo = [&](std::size_t offset) {
        if (offset > end)
            entries.push_back(fmt::format("('', '|V{}')", offset - end));
    };
    for (const Member& field : fields) {
        padTo(field.offset);
        Shape shape;
        const Type& item = innermost(field.type, shape);
        // A sub-array has no gaps, so an array of 3-lane vectors becomes one of records.
        const bool isRecord = item.isAggregate() || (!shape.empty() && bytesInUse(item) < item.size);
        if (!isRecord && item.components.size() > 1)
            shape.push_back(item.components.size());
        entries.push_back(fmt::format("('{}', {}{})", field.name,
                                      isRecord ? npyRecord(item) : npyScalar(item.components.front().scalar),
                                      shape.empty() ? "" : ", " + pythonTuple(shape)));
        end = field.offset + (isRecord ? field.type.size : bytesInUse(field.type));
    }
    padTo(type.size);
    return fmt::format("[{}]", fmt::join(entries, ", "));
}

std::string npyHeader(std::string_view description, const Shape& shape)
{
    std::string dict =
        fmt::format("{{'descr': {}, 'fortran_order': False, 'shape': {}, }}", description, pythonTuple(shape));
    const bool isAscii = std::ranges::all_of(dict, [](unsigned char c) { return c < 0x80; });
    const char version = !isAscii ? 3 : dict.size() > 65000 ? 2 : 1;
    const std::size_t lengthBytes = version == 1 ? 2 : 4;
    dict.append(63 - (8 + lengthBytes + dict.size()) % 64, ' ').append("\n"); // the data start at a multiple of 64
    std::string header = std::string(npyMagic) + version + '\0';
    for (std::size_t i = 0; i < lengthBytes; ++i)
        header += static_cast<char>(dict.size() >> 8 * i);
    return header + dict;
}

/// A whole number gets all its digits, since a float's shortest form can be another integer: 123456790 for 123456792.
std::string cellFor(Scalar scalar, const std::byte* number)
{
    const double value = loadScalar(scalar, number).real();
    const bool isLongWhole =
        isFloating(scalar) && std::abs(value) >= 2048 && std::abs(value) <= 0x1p64 && value == std::floor(value);
    return isLongWhole ? fmt::format("{:.0f}", value) : formatScalar(scalar, number);
}

} // namespace

void forEachPiece(const BufferLayout& layout, const ElementSource& source,
                  const std::function<void(std::uint64_t, Bytes&)>& visit)
{
    const std::uint64_t step = std::max<std::uint64_t>(pieceBytes / layout.type.size, 1);
    for (std::uint64_t first = 0; first < layout.count(); first += step) {
        const std::uint64_t count = std::min(step, layout.count() - first);
        Bytes elements = source(first, count);
        if (elements.size() != count * layout.type.size)
            refuse("{} changed while it was saved. Save it again.", inQuotes(layout.name));
        visit(first, elements);
    }
}

void writeRaw(const BufferLayout& layout, const ElementSource& source, const ByteSink& write)
{
    forEachPiece(layout, source, [&](std::uint64_t, const Bytes& elements) { write(asText(elements)); });
}

NumpyForm numpyFormOf(const BufferLayout& layout)
{
    Shape shape = layout.shape;
    const Type& item = layout.type.isOpaque() ? layout.type : innermost(layout.type, shape);
    if (item.isOpaque() || item.isAggregate())
        return {item.isOpaque() ? fmt::format("'|V{}'", item.size) : npyRecord(item), shape};
    if (item.components.size() > 1)
        shape.push_back(item.components.size());
    return {npyScalar(item.components.front().scalar), shape, bytesInUse(item) != item.size};
}

void writeNpy(const BufferLayout& layout, const ElementSource& source, const ByteSink& write)
{
    const NumpyForm form = numpyFormOf(layout);
    write(npyHeader(form.description, form.shape));
    if (!form.isPadded)
        return writeRaw(layout, source, write);
    const std::size_t lane = scalarSize(layout.type.components.front().scalar), stored = 4 * lane, used = 3 * lane;
    forEachPiece(layout, source, [&](std::uint64_t, Bytes& elements) {
        const std::size_t count = elements.size() / stored;
        for (std::size_t i = 0; i < count; ++i)
            std::memmove(&elements[i * used], &elements[i * stored], used);
        write(asText(elements).substr(0, count * used));
    });
}

void writeTable(const BufferLayout& layout, const ElementSource& source, char separator, const ByteSink& write)
{
    const Type& type = layout.type;
    if (type.isOpaque())
        refuse("Kiln cannot look into {}, so it cannot write it as text. Save it as .bin.", type.name);
    const bool hasHeader = holdsRecords(type);
    if (hasHeader) // C's names never need quotes
        write(fmt::format("{}\n", fmt::join(namesOf(type.components), std::string(1, separator))));
    const std::uint64_t perRow = type.isAggregate() || layout.shape.size() < 2 ? 1 : layout.shape.back();
    forEachPiece(layout, source, [&](std::uint64_t index, const Bytes& elements) {
        std::string text;
        const bool mayLookNamed =
            index == 0 && !hasHeader && layout.count() > perRow && isFloating(type.components.front().scalar);
        PandasHeader header = mayLookNamed ? PandasHeader(perRow * type.components.size()) : PandasHeader();
        for (std::size_t at = 0; at < elements.size(); at += type.size) {
            for (const Component& component : type.components) {
                const std::string cell = cellFor(component.scalar, &elements[at + component.offset]);
                header.add(cell);
                text.append(cell).push_back(separator);
            }
            if (++index % perRow == 0)
                text.back() = '\n';
        }
        if (header.isPossible()) // No column is called 0.0, so the first row then reads back as data.
            text.insert(1, ".0");
        write(text);
    });
}

} // namespace kiln
