#include "core/formats/data/arrays.h"

#include "core/formats/data/npz.h"
#include "core/formats/files.h"
#include "core/model/error.h"
#include "core/model/text.h"

#include <QFile>
#include <QtEndian>

#include <cstring>

namespace kiln {
namespace {

class ItemFile
{
public:
    explicit ItemFile(const Contents& contents)
        : m_contents(contents)
        , m_file(contents.path)
    {
        if (contents.array)
            m_archived.emplace(contents.path, *contents.array);
        else if (!m_file.open(QIODevice::ReadOnly | QIODevice::Unbuffered))
            refuse("Cannot read {}: {}.", contents.path.string(), m_file.errorString().toStdString());
    }

    Bytes read(std::uint64_t first, std::uint64_t count)
    {
        Bytes items(count * m_contents.item.size);
        const std::uint64_t start = m_contents.offset + first * m_contents.item.size;
        const bool isWhole = m_archived ? m_archived->read(start, items) == items.size()
                                        : m_file.seek(static_cast<qint64>(start))
                                              && m_file.read(reinterpret_cast<char*>(items.data()), std::ssize(items))
                                                     == std::ssize(items);
        if (!isWhole)
            refuse("{} changed while it was read. Run again.", m_contents.name());
        return items;
    }

private:
    const Contents& m_contents;
    QFile m_file;
    std::optional<ArchivedArray> m_archived;
};

template<typename Word>
void swapEvery(std::size_t offset, std::size_t stride, Bytes& items)
{
    for (std::size_t at = offset; at < items.size(); at += stride)
        qToUnaligned(qFromBigEndian<Word>(&items[at]), &items[at]);
}

Bytes inNativeOrder(Bytes items, const Contents& contents)
{
    for (std::size_t i = 0; i < contents.bigEndian.size(); ++i) {
        const Component& component = contents.item.components[i];
        switch (contents.bigEndian[i] ? scalarSize(component.scalar) : 1) {
        case 2: swapEvery<quint16>(component.offset, contents.item.size, items); break;
        case 4: swapEvery<quint32>(component.offset, contents.item.size, items); break;
        case 8: swapEvery<quint64>(component.offset, contents.item.size, items); break;
        default: break;
        }
    }
    return items;
}

/// Converts an item's row-major position to its column-major position. With the axes reversed, it converts back.
std::uint64_t transposed(std::uint64_t position, std::span<const std::uint64_t> shape)
{
    std::uint64_t result = 0;
    for (std::size_t axis = shape.size(); axis-- > 1; position /= shape[axis])
        result = result * shape[axis] + position % shape[axis];
    return shape.empty() ? 0 : result * shape.front() + position;
}

/// Gathers bands of whole rows, so that a large file needs neither its size in memory nor a read for each item.
void readColumnMajor(const Contents& contents, const PieceSink& sink, const std::stop_token& stop)
{
    constexpr std::uint64_t bandBytes = 8 * pieceBytes;
    constexpr std::uint64_t windowBytes = 256 << 10;
    constexpr std::uint64_t pageBytes = 4096;
    const Shape& shape = contents.shape;
    const std::size_t size = contents.item.size;
    const std::uint64_t total = elementCount(shape);

    // A band is a range along one axis, with the slower axes fixed and all of the faster ones.
    auto axis = shape.begin();
    while (axis + 1 != shape.end() && elementCount({axis + 1, shape.end()}) * size > bandBytes)
        ++axis;
    const Shape slower(shape.begin(), axis);
    const Shape fasterReversed(shape.rbegin(), std::make_reverse_iterator(axis + 1));
    const std::uint64_t rowStride = elementCount(slower);
    const std::uint64_t columnStride = rowStride * *axis;
    const std::uint64_t columns = elementCount(fasterReversed);
    const std::uint64_t bandRows = std::max<std::uint64_t>(bandBytes / (columns * size), 1);

    ItemFile file(contents);
    for (std::uint64_t outer = 0; outer < rowStride; ++outer) {
        for (std::uint64_t top = 0; top < *axis; top += bandRows) {
            const std::uint64_t rows = std::min(bandRows, *axis - top);
            const std::uint64_t start = transposed(outer, slower) + top * rowStride;
            const std::uint64_t run = (rows - 1) * rowStride + 1;
            const std::uint64_t widest = std::max<std::uint64_t>(windowBytes / size, 1);
            const std::uint64_t ahead = (columnStride - run) * size > pageBytes ? std::min(run, widest) : widest;
            Bytes band(rows * columns * size);
            Bytes window;
            std::uint64_t windowStart = 0;
            for (std::uint64_t column = 0; column < columns; ++column) {
                const std::uint64_t target = transposed(column, fasterReversed);
                for (std::uint64_t row = 0; row < rows; ++row) {
                    const std::uint64_t position = start + column * columnStride + row * rowStride;
                    if (window.empty() || (position - windowStart) * size >= window.size()) {
                        checkNotStopped(stop);
                        window = file.read(position, std::min(ahead, total - position));
                        windowStart = position;
                    }
                    std::memcpy(&band[(row * columns + target) * size], &window[(position - windowStart) * size], size);
                }
            }
            sink(inNativeOrder(std::move(band), contents));
        }
    }
}

} // namespace

Contents examineIdx(const std::filesystem::path& path)
{
    const std::map<char, Scalar> scalars{{8, Scalar::UChar}, {9, Scalar::Char},   {11, Scalar::Short},
                                         {12, Scalar::Int},  {13, Scalar::Float}, {14, Scalar::Double}};
    const std::string header = readPart(path, 0, 4 + 4 * 255);
    if (header.size() < 4 || header[0] != 0 || header[1] != 0 || !scalars.contains(header[2]) || header[3] == 0)
        refuse("It is not an IDX file: it does not start with two zero bytes, a type and a number of axes.");
    const std::size_t length = 4 + 4 * std::size_t{static_cast<unsigned char>(header[3])};
    if (header.size() < length)
        refuse("It is cut short inside its header.");
    Contents contents{.path = path, .item = vectorType(scalars.at(header[2])), .offset = length, .bigEndian = {true}};
    for (std::size_t at = 4; at < length; at += 4)
        contents.shape.push_back(qFromBigEndian<quint32>(&header[at]));
    checkLength(contents, readableSize(path));
    if (const auto extra = readableSize(path) - length - elementCount(contents.shape) * contents.item.size; extra > 0)
        refuse("It has {} more than its shape {} needs, so its header is wrong.", plural(extra, "byte"),
               formatShape(contents.shape));
    return contents;
}

void checkLength(const Contents& contents, std::uint64_t size)
{
    const std::uint64_t needed = elementCount({elementCount(contents.shape), contents.item.size});
    const std::uint64_t present = std::max(size, contents.offset) - contents.offset;
    if (present < needed)
        refuse("It is cut short: its shape needs {}, and it has {}.", plural(needed, "byte"), formatCount(present));
}

void readArray(const Contents& contents, std::size_t together, const PieceSink& sink, const std::stop_token& stop)
{
    const std::uint64_t total = elementCount(contents.shape);
    if (contents.storage == Contents::Storage::ColumnMajor && total > 0)
        return readColumnMajor(contents, sink, stop);
    ItemFile file(contents);
    const std::uint64_t step = std::max<std::uint64_t>(pieceBytes / (together * contents.item.size), 1) * together;
    for (std::uint64_t first = 0; first < total; first += step)
        sink(inNativeOrder(file.read(first, std::min(step, total - first)), contents));
}

} // namespace kiln
