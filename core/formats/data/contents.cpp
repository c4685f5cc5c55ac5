#include "core/formats/data/contents.h"

#include "core/formats/data/arrays.h"
#include "core/formats/data/npy.h"
#include "core/formats/data/npz.h"
#include "core/formats/data/picture.h"
#include "core/formats/data/pnm.h"
#include "core/formats/data/table.h"
#include "core/formats/files.h"
#include "core/model/error.h"
#include "core/model/text.h"
#include "core/os/files.h"

#include <deque>
#include <mutex>

namespace kiln {
namespace {

namespace fs = std::filesystem;
using namespace std::string_view_literals;

struct Extension
{
    std::string_view name;
    FileFormat format;
    bool isSaved = false;
};

constexpr std::array<Extension, 15> extensions{{
    {"npy", FileFormat::Npy, true},
    {"npz", FileFormat::Npz, true},
    {"csv", FileFormat::Table, true},
    {"tsv", FileFormat::Table, true},
    {"txt", FileFormat::Table},
    {"png", FileFormat::Picture, true},
    {"jpg", FileFormat::Picture},
    {"jpeg", FileFormat::Picture},
    {"bmp", FileFormat::Picture},
    {"ppm", FileFormat::Picture},
    {"pgm", FileFormat::Picture},
    {"pnm", FileFormat::Picture},
    {"idx", FileFormat::Idx},
    {"bin", FileFormat::Raw, true},
    {"raw", FileFormat::Raw, true},
}};

struct Signature
{
    std::string_view start;
    std::string_view what;
    std::optional<FileFormat> format;
};

constexpr std::array<Signature, 17> signatures{{
    {"\x93NUMPY", "a NumPy file; rename it to .npy", FileFormat::Npy},
    {"\x89PNG\r\n", "a PNG picture; rename it to .png", FileFormat::Picture},
    {"\xff\xd8\xff", "a JPEG picture; rename it to .jpg", FileFormat::Picture},
    {"\x1f\x8b\x08", "compressed with gzip; unpack it first, with gunzip"},
    {"BZh9", "compressed with bzip2; unpack it first, with bunzip2"},
    {"\3757zXZ\0"sv, "compressed with xz; unpack it first, with unxz"},
    {"\x28\xb5\x2f\xfd", "compressed with zstd; unpack it first, with unzstd"},
    {"7z\xbc\xaf\x27\x1c", "a 7-Zip archive; unpack it first"},
    {"PK\3\4", "a ZIP archive, as .npz and .xlsx files are; rename it to .npz, unpack it, or save the sheet as CSV",
     FileFormat::Npz},
    {"\xd0\xcf\x11\xe0\xa1\xb1", "an Excel 97 workbook; save the sheet as CSV"},
    {"\x89HDF\r\n", "an HDF5 file; save one array with numpy.save"},
    {"II*\0"sv, "a TIFF picture; convert it to PNG"},
    {"MM\0*"sv, "a TIFF picture; convert it to PNG"},
    {"GIF8", "a GIF picture; convert it to PNG"},
    {"RIFF", "a WebP picture or another RIFF file; convert it to PNG or .npy"},
    {"<!DOCTYPE", "a web page, as a failed download leaves; fetch the file again"},
    {"version https://git-lfs", "a Git LFS pointer; fetch the data with git lfs pull"},
}};

void checkSignature(std::string_view start, std::optional<FileFormat> format)
{
    for (const Signature& signature : signatures) {
        // Raw numbers may begin with any short signature by chance.
        const bool isSure = format != FileFormat::Raw || signature.start.size() >= 6
                         || start.starts_with("\x1f\x8b\x08\x08") || start.starts_with("\x1f\x8b\x08\0\0\0\0\0"sv);
        if (isSure && start.starts_with(signature.start) && (!format || signature.format != format))
            refuse("It is {}.", signature.what);
    }
}

Contents examine(const fs::path& path, const std::string& array, const std::stop_token& stop)
{
    const std::optional<FileFormat> format = formatOf(path);
    const std::string start = readPart(path, 0, 32);
    checkSignature(start, format);
    if (!format)
        refuse("Kiln tells a data file's format by its extension: .{}.", fmt::join(dataFileExtensions(false), ", ."));
    if (start.empty() && format != FileFormat::Raw)
        refuse("It is empty.");
    if (!array.empty() && format != FileFormat::Npz)
        refuse("It is no .npz archive, so it has no \"array\" to choose.");
    switch (*format) {
    case FileFormat::Npy: return examineNpy({path}, readableSize(path), std::bind_front(readPart, path));
    case FileFormat::Npz: return examineNpz(path, array);
    case FileFormat::Table: return examineTable(path, stop);
    case FileFormat::Picture: return start.starts_with('P') ? examinePnm(path) : examinePicture(path, stop);
    case FileFormat::Idx: return examineIdx(path);
    default: return {.path = path, .meaning = Contents::Meaning::Bytes, .shape = {readableSize(path)}};
    }
}

struct CachedContents
{
    std::string name; ///< the file's identity
    std::shared_ptr<const Contents> contents;
    Outcome outcome;
};

CachedContents examinedOnce(const fs::path& path, const std::string& array, const std::stop_token& stop)
{
    constexpr std::size_t mostRemembered = 256;
    static std::mutex mutex;
    static std::deque<CachedContents> remembered;

    CachedContents examined{identityOf(path) + " " + array};
    {
        const std::scoped_lock lock(mutex);
        if (const CachedContents* known = findNamed(remembered, examined.name))
            return *known;
    }
    examined.outcome = attempt([&] { examined.contents = std::make_shared<Contents>(examine(path, array, stop)); });
    checkNotStopped(stop);
    const std::scoped_lock lock(mutex);
    remembered.push_front(examined);
    remembered.resize(std::min(remembered.size(), mostRemembered));
    return examined;
}

} // namespace

std::optional<FileFormat> formatOf(const fs::path& path)
{
    const std::string name = lowerCase(path.filename().string());
    if (const auto dot = name.rfind('.'); dot != std::string::npos) {
        if (const Extension* known = findNamed(extensions, name.substr(dot + 1)))
            return known->format;
    }
    // MNIST's are called train-images-idx3-ubyte, and train-images.idx3-ubyte once Windows has unpacked them.
    const auto idx = name.rfind("idx");
    const bool isIdx = idx != std::string::npos && idx > 0 && contains("-."sv, name[idx - 1])
                    && contains("123456789"sv, name[idx + 3]) && name.find('.', idx) == std::string::npos;
    return isIdx ? std::optional(FileFormat::Idx) : std::nullopt;
}

bool isDataFile(const fs::path& path)
{
    return formatOf(path).has_value();
}

std::vector<std::string> dataFileExtensions(bool forSaving)
{
    std::vector<std::string> names;
    for (const Extension& extension : extensions) {
        if (extension.isSaved || !forSaving)
            names.emplace_back(extension.name);
    }
    return names;
}

std::string identityOf(const fs::path& path)
{
    const std::uint64_t size = readableSize(path);
    return fmt::format("{} {} {}", path.string(), size, os::changeStamp(path));
}

std::string identityIfReadable(const fs::path& path)
{
    std::string identity;
    attempt([&] { identity = identityOf(path); });
    return identity;
}

std::shared_ptr<const Contents> contentsOf(const fs::path& path, const std::stop_token& stop, const std::string& array)
{
    const CachedContents examined = examinedOnce(path, array, stop);
    if (!examined.outcome.ok())
        refuse("Cannot use {}. {}", path.filename().string(), examined.outcome.message);
    return examined.contents;
}

void checkNotStopped(const std::stop_token& stop)
{
    if (stop.stop_requested())
        throw Error({Status::Stopped, "Stopped."});
}

} // namespace kiln
