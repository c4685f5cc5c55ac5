#include "core/formats/data/data_file.h"

#include "core/formats/data/arrays.h"
#include "core/formats/data/convert.h"
#include "core/formats/data/npz.h"
#include "core/formats/data/picture.h"
#include "core/formats/data/pnm.h"
#include "core/formats/data/saving.h"
#include "core/formats/data/table.h"
#include "core/model/error.h"
#include "core/model/text.h"

#include <QCryptographicHash>

namespace kiln {
namespace {

namespace fs = std::filesystem;

std::string keyOf(const DataFile& file, const std::string& identity)
{
    const BufferLayout& layout = file.layout;
    std::string text = fmt::format("{} {}\n{}\n{} {} {} {}", identity, file.array, file.scale ? file.scale->text() : "",
                                   layout.image ? layout.image->format.text() : "", layout.count(), layout.type.size,
                                   static_cast<int>(layout.type.kind));
    for (const Component& component : layout.type.components)
        text += fmt::format("\n{} {} {}", component.name, component.offset, scalarName(component.scalar));
    return QCryptographicHash::hash(QByteArray::fromStdString(text), QCryptographicHash::Sha256).toHex().toStdString();
}

} // namespace

void completeLayout(BufferLayout& layout, const fs::path& path, const std::stop_token& stop, const std::string& array)
{
    const auto contents = contentsOf(path, stop, array);
    if (layout.type.name.empty()) {
        layout.type = ownType(*contents).value_or(Type());
        // If the shape has an axis for the channels, the elements are scalars.
        if (contents->meaning == Contents::Meaning::Pixels && !layout.shape.empty()
            && layout.count() > elementCount(contents->shape) && layout.shape.size() == 3)
            layout.type = vectorType(layout.type.components.front().scalar);
    }
    if (!layout.type.name.empty() && layout.shape.empty())
        layout.shape = shapeInElements(*contents, layout);
}

DataFile openDataFile(const fs::path& path, const BufferLayout& layout, const std::optional<Number>& scale,
                      const std::stop_token& stop, const std::string& array)
{
    DataFile file{.path = path, .layout = layout, .scale = scale, .array = array};
    file.key = keyOf(file, identityOf(path));
    const auto contents = contentsOf(path, stop, array);
    if (contents->table && !layout.type.isOpaque())
        checkCells(*contents, layout.type);
    checkShape(*contents, layout);
    if (!contents->table)
        mappingOf(*contents, layout, scale);
    return file;
}

void readDataFile(const DataFile& file, const PieceSink& sink, const std::stop_token& stop)
{
    if (file.memory) {
        for (std::span left = file.memory->bytes(); !left.empty(); checkNotStopped(stop)) {
            const std::span piece = left.first(std::min(left.size(), pieceBytes));
            sink({piece.begin(), piece.end()});
            left = left.subspan(piece.size());
        }
        return;
    }
    const std::string identity = identityOf(file.path);
    const auto requireUnchanged = [&](bool isUnchanged) {
        if (!isUnchanged)
            refuse("{} changed while it was read. Run again.", file.path.filename().string());
    };
    const auto contents = contentsOf(file.path, stop, file.array);
    requireUnchanged(keyOf(file, identity) == file.key && identityOf(file.path) == identity);
    // The file is checked before each piece, so that the key never stands for a mix of two versions.
    const PieceSink checked = [&](Bytes piece) {
        checkNotStopped(stop);
        requireUnchanged(identityOf(file.path) == identity);
        sink(std::move(piece));
    };
    if (contents->table)
        return readTable(*contents, file, checked, stop);

    Mapping mapping = mappingOf(*contents, file.layout, file.scale);
    const std::size_t together = mapping.items;
    Converter converter(*contents, std::move(mapping), file.scale, checked);
    const PieceSink convert = [&](Bytes items) { converter.add(std::move(items)); };
    switch (contents->storage) {
    case Contents::Storage::Compressed: return readPicture(*contents, convert, stop);
    case Contents::Storage::PlainPnm: return readPlainPnm(*contents, convert);
    default: return readArray(*contents, together, convert, stop);
    }
}

void checkDataFileName(const fs::path& path)
{
    const std::vector<std::string> known = dataFileExtensions(true);
    const std::string extension = lowerCase(path.extension().string());
    if (extension.empty() || !contains(known, extension.substr(1)))
        refuse("{} is not a kind of file that Kiln saves: use .{}.", inQuotes(path.filename().string()),
               fmt::join(known, ", ."));
}

void saveDataFile(const fs::path& path, const BufferLayout& layout, const ElementSource& source)
{
    checkDataFileName(path);
    writeAtomically(path, [&](const ByteSink& write) {
        switch (*formatOf(path)) {
        case FileFormat::Npy: return writeNpy(layout, source, write);
        case FileFormat::Npz: return writeNpz(std::array{SavedBuffer{layout, source}}, write);
        case FileFormat::Picture: return writePng(layout, source, write);
        case FileFormat::Table:
            return writeTable(layout, source, lowerCase(path.extension().string()) == ".tsv" ? '\t' : ',', write);
        default: return writeRaw(layout, source, write);
        }
    });
}

bool isArchive(const fs::path& path)
{
    return formatOf(path) == FileFormat::Npz;
}

void saveArchive(const fs::path& path, std::span<const SavedBuffer> buffers)
{
    writeAtomically(path, [&](const ByteSink& write) { writeNpz(buffers, write); });
}

} // namespace kiln
