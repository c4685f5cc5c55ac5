#include "core/formats/files.h"

#include "core/model/error.h"
#include "core/model/paths.h"
#include "core/model/text.h"
#include "core/os/files.h"

#include <QFile>
#include <QRandomGenerator>
#include <QStringConverter>

namespace kiln {
namespace {

namespace fs = std::filesystem;

QByteArrayView view(std::string_view bytes)
{
    return {bytes.data(), static_cast<qsizetype>(bytes.size())};
}

std::string encoded(const QString& text, QStringConverter::Encoding encoding)
{
    return QByteArray(QStringEncoder(encoding)(text)).toStdString();
}

/// The name of a temporary file, which is removed with this object.
struct TemporaryName
{
    ~TemporaryName()
    {
        std::error_code ignored;
        fs::remove(path, ignored);
    }

    fs::path path;
};

} // namespace

std::string extensionOf(const fs::path& path)
{
    return lowerCase(path.extension().string());
}

std::uint64_t readableSize(const fs::path& path)
{
    std::error_code error;
    const fs::file_status status = fs::status(path, error);
    if (error)
        refuse("Cannot read {}: {}.", path.string(), error.message());
    if (!fs::is_regular_file(status))
        refuse("Cannot read {}: it is {}.", path.string(),
               fs::is_directory(status) ? "a folder" : "not a regular file");
    return fs::file_size(path);
}

std::string readPart(const fs::path& path, std::uint64_t offset, std::size_t count)
{
    QFile file(path);
    std::string bytes(count, '\0');
    const qint64 got = file.open(QIODevice::ReadOnly) && file.seek(static_cast<qint64>(offset))
                         ? file.read(bytes.data(), static_cast<qint64>(count))
                         : -1;
    if (got < 0)
        refuse("Cannot read {}: {}.", path.string(), file.errorString().toStdString());
    bytes.resize(static_cast<std::size_t>(got));
    return bytes;
}

void readPieces(const fs::path& path, const ByteSink& sink)
{
    constexpr std::uint64_t piece = 8 << 20;
    const std::uint64_t size = readableSize(path);
    for (std::uint64_t offset = 0; offset < size; offset += piece)
        sink(readPart(path, offset, std::min(piece, size - offset)));
}

void checkWritable(const fs::path& path)
{
    std::error_code error;
    const fs::file_status status = fs::status(path, error);
    if (status.type() == fs::file_type::none)
        refuse("Cannot write {}: {}.", path.string(), error.message());
    if (fs::is_directory(status) || !path.has_filename())
        refuse("Cannot write {}: it is a folder. Choose another name.", path.string());
    const fs::path folder = realPath(path).parent_path();
    if (!fs::exists(status) && !fs::is_directory(folder, error))
        refuse("Cannot write {}. There is no folder {}.", path.string(), folder.string());
    if (const std::error_code denial = os::writeDenial(fs::exists(status) ? path : folder))
        refuse("Cannot write {}: {}.", path.string(), denial.message());
}

void moveIntoPlace(const fs::path& finished, const fs::path& path)
{
    if (!os::replaceByRenaming(finished, path))
        os::overwrite(path, fs::file_size(finished), [&](const ByteSink& write) { readPieces(finished, write); });
}

void writeAtomically(const fs::path& path, const std::function<void(const ByteSink&)>& produce)
{
    checkWritable(path);
    if (fs::is_other(path))
        return os::writeSpecialFile(path, produce);
    const fs::path beside = realPath(path).parent_path();
    const fs::path folder = os::writeDenial(beside) ? fs::temp_directory_path() : beside;
    const TemporaryName name{folder / fmt::format(".kiln-{:016x}.part", QRandomGenerator::system()->generate64())};
    os::writeReplacement(name.path, path, produce);
    moveIntoPlace(name.path, path);
}

TextFile readText(const fs::path& path, std::size_t limit)
{
    const std::uint64_t size = readableSize(path);
    if (size > limit)
        refuse("{} is larger than the limit of {}.", path.string(), formatBytes(limit));
    std::string bytes = readPart(path, 0, size);
    const auto encoding = QStringConverter::encodingForData(view(bytes));
    if (!encoding)
        return {std::move(bytes)};
    std::string mark = encoded(QChar(QChar::ByteOrderMark), *encoding);
    if (encoding == QStringConverter::Utf8)
        return {bytes.substr(mark.size()), mark};
    return {QString(QStringDecoder(*encoding)(view(bytes))).toStdString(), std::move(mark)};
}

void writeText(const fs::path& path, const TextFile& file)
{
    const auto encoding = QStringConverter::encodingForData(view(file.byteOrderMark)).value_or(QStringConverter::Utf8);
    writeAtomically(path, [&](const ByteSink& write) {
        write(file.byteOrderMark);
        write(encoding == QStringConverter::Utf8 ? file.text : encoded(QString::fromStdString(file.text), encoding));
    });
}

} // namespace kiln
