#include "core/formats/data_file.h"

#include "core/formats/files.h"
#include "core/formats/npy.h"
#include "core/model/error.h"
#include "core/model/text.h"

#include <cstring>

namespace kiln {
namespace {

namespace fs = std::filesystem;

bool isNpy(const fs::path& path)
{
    return lowerCase(path.extension().string()) == ".npy";
}

void readNpyHeader(DataFile& file)
{
    const NpyHeader header = parseNpyHeader(readPart(file.path, 0, longestNpyHeader));
    const std::uint64_t bytes = elementCount({elementCount(header.shape), scalarSize(header.scalar)});
    if (file.bytes - header.dataOffset < bytes)
        refuse("It is cut short: its shape needs {}, and it has {}.", plural(bytes, "byte"),
               formatCount(file.bytes - header.dataOffset));
    file.offset = header.dataOffset;
    file.bytes = bytes;
    file.shape = header.shape.empty() ? Shape{1} : header.shape;
    file.scalar = header.scalar;
    if (header.bigEndian || header.fortranOrder)
        refuse("Its byte order or axis order is not this machine's.");
}

/// Drops the fourth lane of three-lane vectors.
void removePadding(const Type& type, Bytes& elements)
{
    const std::size_t used = type.components.size() * scalarSize(type.components.front().scalar);
    const std::size_t count = elements.size() / type.size;
    for (std::size_t i = 0; used != type.size && i < count; ++i)
        std::memmove(&elements[i * used], &elements[i * type.size], used);
    elements.resize(count * used);
}

} // namespace

void checkDataFileName(const fs::path& path)
{
    const std::string extension = lowerCase(path.extension().string());
    if (!isNpy(path) && extension != ".bin" && extension != ".raw")
        refuse("{} is not a kind of data file that this version of Kiln knows: use .npy, .bin or .raw.",
               inQuotes(path.filename().string()));
}

DataFile openDataFile(const fs::path& path)
{
    checkDataFileName(path);
    DataFile file{.path = path, .bytes = readableSize(path)};
    file.array.key =
        fmt::format("{} {} {}", path.string(), file.bytes, fs::last_write_time(path).time_since_epoch().count());
    if (const Outcome outcome = isNpy(path) ? attempt([&] { readNpyHeader(file); }) : Outcome(); !outcome.ok())
        refuse("Cannot use {}. {}", path.filename().string(), outcome.message);
    return file;
}

void saveDataFile(const fs::path& path, const BufferLayout& layout, const ElementSource& source)
{
    checkDataFileName(path);
    writeAtomically(path, [&](const ByteSink& write) {
        const Type& type = layout.type;
        if (isNpy(path)) {
            Shape shape = layout.shape;
            if (type.components.size() > 1)
                shape.push_back(type.components.size());
            write(printNpyHeader(type.components.front().scalar, shape));
        }
        const std::uint64_t step = std::max<std::uint64_t>((std::uint64_t{8} << 20) / type.size, 1);
        for (std::uint64_t first = 0; first < layout.count(); first += step) {
            Bytes elements = source(first, step);
            if (isNpy(path))
                removePadding(type, elements);
            write({reinterpret_cast<const char*>(elements.data()), elements.size()});
        }
    });
}

} // namespace kiln
