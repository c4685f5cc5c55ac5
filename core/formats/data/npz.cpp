#include "core/formats/data/npz.h"

#include "core/formats/data/npy.h"
#include "core/formats/data/saving.h"
#include "core/model/error.h"
#include "core/model/text.h"
#include "core/os/temporary_folder.h"

#include <zip.h>

namespace kiln {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view memberSuffix = ".npy";

std::unique_ptr<zip, void (*)(zip*)> openArchive(const fs::path& path, int flags)
{
    int code = 0;
    zip* archive = zip_open(path.c_str(), flags, &code);
    if (!archive) {
        zip_error_t error;
        zip_error_init_with_code(&error, code);
        const std::string reason = zip_error_strerror(&error);
        zip_error_fini(&error);
        refuse("It is cut short, or no NumPy archive ({}).", reason);
    }
    return {archive, zip_discard};
}

} // namespace

ArchivedArray::ArchivedArray(const fs::path& path, const std::string& name)
    : m_archive(openArchive(path, ZIP_RDONLY))
    , m_file(nullptr, zip_fclose)
{
    std::vector<std::string> names;
    for (zip_int64_t i = 0; i < zip_get_num_entries(m_archive.get(), 0); ++i) {
        zip_stat_t entry;
        if (zip_stat_index(m_archive.get(), i, 0, &entry) != 0 || !std::string_view(entry.name).ends_with(memberSuffix)
            || std::string_view(entry.name).starts_with("__MACOSX/"))
            continue;
        std::string& known = names.emplace_back(entry.name);
        known.resize(known.size() - memberSuffix.size());
        if (name.empty() || known == name) {
            m_index = i;
            m_size = entry.size;
        }
    }
    if (names.empty())
        refuse("It is a ZIP archive with no NumPy arrays.");
    if (name.empty() && names.size() > 1)
        refuse("It has {} arrays, so \"array\" must name one: {}{}.", formatCount(names.size()),
               fmt::join(std::span(names).first(std::min<std::size_t>(names.size(), 16)), ", "),
               names.size() > 16 ? ", …" : "");
    if (!name.empty() && !contains(names, name))
        refuse("It has no array {}. {}", inQuotes(name), suggestion(name, names));
}

std::size_t ArchivedArray::read(std::uint64_t offset, std::span<std::byte> out)
{
    if (!m_file || offset < m_position) {
        m_file.reset(zip_fopen_index(m_archive.get(), m_index, 0));
        m_position = 0;
    }
    if (!m_file)
        refuse("Its array cannot be unpacked ({}).", zip_strerror(m_archive.get()));
    const auto take = [&](std::span<std::byte> into) {
        const zip_int64_t count = zip_fread(m_file.get(), into.data(), into.size());
        if (count < 0)
            refuse("The archive is damaged ({}).", zip_file_strerror(m_file.get()));
        m_position += count;
        return static_cast<std::size_t>(count);
    };
    Bytes skipped(std::clamp<std::uint64_t>(offset - m_position, 1, pieceBytes));
    while (m_position < offset && take(std::span(skipped).first(std::min(skipped.size(), offset - m_position))) > 0) {}
    const std::size_t count = take(out);
    if (m_position == m_size)
        take(skipped); // Only a read past the end tests the checksum.
    return count;
}

Contents examineNpz(const fs::path& path, const std::string& array)
{
    ArchivedArray file(path, array);
    return examineNpy({.path = path, .array = array}, file.size(), [&](std::uint64_t offset, std::size_t count) {
        std::string part(count, '\0');
        part.resize(file.read(offset, std::as_writable_bytes(std::span(part))));
        return part;
    });
}

// libzip goes back to write each header, which a sink cannot, so the archive is made in a temporary folder.
void writeNpz(std::span<const SavedBuffer> buffers, const ByteSink& write)
{
    constexpr std::string_view prefix = "kiln-npz-";
    os::TemporaryFolder::removeAbandoned(fs::temp_directory_path(), prefix);
    const os::TemporaryFolder folder(fs::temp_directory_path(), prefix);
    auto archive = openArchive(folder.path() / "all", ZIP_CREATE);
    const auto require = [&](bool isDone) {
        if (!isDone)
            refuse("Cannot make the archive: {}.", zip_strerror(archive.get()));
    };
    for (std::size_t i = 0; i < buffers.size(); ++i) {
        const fs::path part = folder.path() / std::to_string(i);
        writeAtomically(part, [&](const ByteSink& sink) { writeNpy(buffers[i].layout, buffers[i].source, sink); });
        std::unique_ptr<zip_source_t, void (*)(zip_source_t*)> source(
            zip_source_file(archive.get(), part.c_str(), 0, 0), zip_source_free);
        const std::string name = buffers[i].layout.name + std::string(memberSuffix);
        require(source && zip_file_add(archive.get(), name.c_str(), source.get(), ZIP_FL_ENC_UTF_8) >= 0);
        std::ignore = source.release(); // The archive owns it now.
        require(zip_set_file_compression(archive.get(), i, ZIP_CM_STORE, 0) == 0);
    }
    require(zip_close(archive.get()) == 0);
    std::ignore = archive.release();
    readPieces(folder.path() / "all", write);
}

} // namespace kiln
