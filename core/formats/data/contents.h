#pragma once

#include "core/formats/data/data_file.h"

namespace kiln {

struct Table;

constexpr std::size_t pieceBytes = std::size_t{8} << 20;

enum class FileFormat : std::uint8_t { Npy, Npz, Table, Picture, Idx, Raw };

/// What a data file holds: items in a shape.
struct Contents
{
    enum class Meaning : std::uint8_t { Bytes, Numbers, Records, Pixels };
    enum class Storage : std::uint8_t { RowMajor, ColumnMajor, Compressed, PlainPnm, Table };

    std::filesystem::path path;
    Meaning meaning = Meaning::Numbers;
    Storage storage = Storage::RowMajor;
    /// A number, a complex number, a record, or a pixel: grey, grey and alpha, RGB or RGBA.
    Type item = vectorType(Scalar::UChar);
    Shape shape;
    std::uint64_t offset = 0; ///< of the first item
    std::vector<bool> bigEndian; ///< by component; may be empty
    std::vector<std::string> unusableFields; ///< of a record, each with its NumPy type
    unsigned white = 255; ///< a pixel's largest value
    std::shared_ptr<const Table> table;
    std::optional<std::string> array{}; ///< Only an archive has it. It may be empty if there is just one.

    std::string name() const { return path.filename(); }
};

/// Tells the format from the file's name alone.
std::optional<FileFormat> formatOf(const std::filesystem::path& path);

/// Returns a key that changes whenever the file does.
std::string identityOf(const std::filesystem::path& path);
/// Empty for a folder, and for a file that cannot be read.
std::string identityIfReadable(const std::filesystem::path& path);

/// Reads the file's header, or the whole file if it is a table. The result or error is cached until the file changes.
std::shared_ptr<const Contents> contentsOf(const std::filesystem::path& path, const std::stop_token& stop,
                                           const std::string& array = {});

void checkNotStopped(const std::stop_token& stop);

} // namespace kiln
