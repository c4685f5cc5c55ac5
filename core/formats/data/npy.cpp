#include "core/formats/data/npy.h"

#include "core/formats/data/arrays.h"
#include "core/formats/data/python_literal.h"
#include "core/formats/files.h"
#include "core/model/error.h"
#include "core/model/limits.h"
#include "core/model/text.h"

#include <QtEndian>

#include <charconv>

namespace kiln {
namespace {

constexpr std::size_t longestHeader = limits::MiB;

/// A NumPy dtype. One that OpenCL lacks has only a size.
struct Dtype
{
    Type type;
    std::vector<bool> bigEndian;
};

const PythonLiteral& entry(const PythonLiteral& dict, std::string_view key)
{
    for (std::size_t i = 0; dict.kind == PythonLiteral::Kind::Dict && i + 1 < dict.items.size(); i += 2) {
        if (dict.items[i].text == key)
            return dict.items[i + 1];
    }
    refuseDamagedHeader();
}

/// `suffixes` are the characters that may follow the digits.
std::uint64_t countIn(std::string_view text, std::string_view suffixes)
{
    std::uint64_t count = 0;
    const auto [end, error] = std::from_chars(text.begin(), text.end(), count);
    if (error != std::errc{} || (end != text.end() && !contains(suffixes, *end)))
        refuseDamagedHeader();
    return count;
}

Shape shapeOf(const PythonLiteral& tuple)
{
    if (tuple.kind != PythonLiteral::Kind::Tuple)
        refuseDamagedHeader();
    if (std::ssize(tuple.items) > limits::nesting)
        refuse("It has more than {} axes.", limits::nesting);
    Shape shape;
    for (const PythonLiteral& axis : tuple.items)
        shape.push_back(countIn(axis.text, "L")); // Python 2 wrote 3L
    return shape;
}

void checkCount(Int128 numbers)
{
    if (numbers > limits::components)
        refuse("One of its records has more than {} numbers.", formatCount(limits::components));
}

/// What the types of one header have cost so far. A few bytes describe an array of thousands, and each level around it
/// names all those numbers again.
class TypeCost
{
public:
    void add(const Type& part, std::uint64_t times, std::size_t nameLength)
    {
        for (const Component& component : part.components)
            add(Int128{times} * (sizeof(Component) + nameLength + component.name.size()));
    }

    void add(Int128 bytes)
    {
        m_bytes += bytes;
        if (m_bytes > mostBytes)
            refuse("Its fields take more than the limit of {} to lay out.", formatBytes(mostBytes));
    }

private:
    static constexpr std::size_t mostBytes = 64 * limits::MiB;

    Int128 m_bytes = 0;
};

Dtype arrayOf(const Dtype& item, std::uint64_t length, TypeCost& cost)
{
    const std::uint64_t size = elementCount({item.type.size, length});
    if (item.type.isOpaque() || size == 0)
        return {{item.type.name, size}};
    checkCount(Int128{length} * item.bigEndian.size());
    cost.add(item.type, length, indexPlace(length).size());
    Dtype array{aggregateType(Type::Kind::Array, item.type.name + indexPlace(length), size, {{.type = item.type}})};
    for (std::uint64_t i = 0; i < length; ++i)
        array.bigEndian.insert(array.bigEndian.end(), item.bigEndian.begin(), item.bigEndian.end());
    return array;
}

Dtype plainType(const std::string& description)
{
    const std::string code = description.substr(std::min(description.find_first_not_of("<>|="), description.size()));
    const bool bigEndian = description.starts_with('>');
    if (const auto* known = std::ranges::find(npyCodes, code == "b1" ? "u1" : code); known != npyCodes.end())
        return {vectorType(static_cast<Scalar>(known - npyCodes.begin())), {bigEndian}};
    if (code == "c8" || code == "c16")
        return {vectorType(code == "c8" ? Scalar::Float : Scalar::Double, 2), {bigEndian, bigEndian}};
    if (code.starts_with('O'))
        refuse("It holds pickled Python objects; convert them to numbers with astype().");
    if (code.empty())
        refuseDamagedHeader();
    return {{description, elementCount({countIn(code.substr(1), "["), code.starts_with('U') ? 4U : 1U})}};
}

Dtype recordType(const PythonLiteral& fields, const std::string& path, std::vector<std::string>& unusable,
                 TypeCost& cost)
{
    std::vector<Member> members;
    std::vector<bool> bigEndian;
    std::uint64_t size = 0;
    for (const PythonLiteral& field : fields.items) {
        if (field.items.size() < 2 || field.items.size() > 3)
            refuseDamagedHeader();
        const PythonLiteral& label = field.items[0]; // a name, or a title and a name
        const std::string& name = label.items.empty() ? label.text : label.items.back().text;
        const PythonLiteral& form = field.items[1];
        cost.add(path.size());
        Dtype part = form.kind == PythonLiteral::Kind::List ? recordType(form, joinPlace(path, name), unusable, cost)
                                                            : plainType(form.text);
        if (!name.empty() && form.text.starts_with("|S"))
            part = arrayOf({vectorType(Scalar::Char), {false}}, part.type.size, cost);
        const Shape shape = field.items.size() == 3 ? shapeOf(field.items[2]) : Shape();
        for (std::size_t axis = shape.size(); axis-- > 0;)
            part = arrayOf(part, shape[axis], cost);

        const std::uint64_t offset = size;
        if (__builtin_add_overflow(offset, part.type.size, &size))
            refuseDamagedHeader();
        if (name.empty()) // padding
            continue;
        if (part.type.isOpaque()) {
            cost.add(unusable.emplace_back(fmt::format("{} ({})", joinPlace(path, name), part.type.name)).size());
            continue;
        }
        bigEndian.insert(bigEndian.end(), part.bigEndian.begin(), part.bigEndian.end());
        checkCount(bigEndian.size());
        cost.add(part.type, 1, name.size());
        members.push_back({name, offset, std::move(part.type)});
    }
    return {aggregateType(Type::Kind::Struct, "record", size, std::move(members)), std::move(bigEndian)};
}

/// Also sets where the data start.
PythonLiteral readHeader(Contents& contents, const PartReader& read)
{
    const std::string start = read(0, 12);
    if (!start.starts_with(npyMagic) || start.size() < 12)
        refuse("It is not a NumPy .npy file. If tofile() wrote it, rename it to .bin.");
    const int version = static_cast<unsigned char>(start[6]);
    if (version < 1 || version > 3)
        refuse("It has .npy version {}, and Kiln reads 1 to 3.", version);
    const std::size_t first = version == 1 ? 10 : 12;
    const std::size_t length =
        version == 1 ? qFromLittleEndian<quint16>(&start[8]) : qFromLittleEndian<quint32>(&start[8]);
    if (length > longestHeader)
        refuse("Its header is longer than the limit of {}.", formatBytes(longestHeader));
    const std::string text = read(first, length);
    if (text.size() < length)
        refuse("It is cut short inside its header.");
    contents.offset = first + length;
    return parsePythonLiteral(text);
}

} // namespace

Contents examineNpy(Contents contents, std::uint64_t size, const PartReader& read)
{
    const PythonLiteral header = readHeader(contents, read);
    contents.shape = shapeOf(entry(header, "shape"));
    if (contents.shape.empty())
        contents.shape = {1};
    const std::string& fortran = entry(header, "fortran_order").text;
    if (fortran != "True" && fortran != "False")
        refuseDamagedHeader();
    if (fortran == "True" && contents.shape.size() > 1)
        contents.storage = Contents::Storage::ColumnMajor;

    const PythonLiteral& form = entry(header, "descr");
    TypeCost cost;
    Dtype item = form.kind == PythonLiteral::Kind::List ? recordType(form, "", contents.unusableFields, cost)
                                                        : plainType(form.text);
    if (form.text.starts_with("|V") && item.type.size > 0)
        contents.meaning = Contents::Meaning::Bytes;
    else if (item.type.isOpaque())
        refuse("Its type {} has no integers or floats that OpenCL knows; convert it with astype() or view().",
               inQuotes(item.type.name));
    else if (form.kind == PythonLiteral::Kind::List)
        contents.meaning = Contents::Meaning::Records;
    contents.item = std::move(item.type);
    contents.bigEndian = std::move(item.bigEndian);
    checkLength(contents, size);
    return contents;
}

bool holdsRecords(const Type& type)
{
    return type.kind == Type::Kind::Array ? holdsRecords(type.members.front().type) : type.isAggregate();
}

} // namespace kiln
