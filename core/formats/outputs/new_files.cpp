#include "core/formats/outputs/new_files.h"

#include "core/formats/data/contents.h"
#include "core/formats/outputs/outputs.h"
#include "core/model/error.h"
#include "core/model/paths.h"
#include "core/model/text.h"

#include <fstream>

namespace kiln {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view waitingPrefix = ".kiln-waiting-";

bool haveSameContent(const fs::path& a, const fs::path& b)
{
    if (!fs::is_regular_file(a) || fs::file_size(a) != fs::file_size(b))
        return false;
    std::ifstream first(a, std::ios::binary), second(b, std::ios::binary);
    using Bytes = std::istreambuf_iterator<char>;
    return std::equal(Bytes(first), Bytes(), Bytes(second), Bytes());
}

} // namespace

NewFiles::NewFiles(fs::path folder, bool replaces, std::stop_token stop)
    : m_folder(std::move(folder))
    , m_replaces(replaces)
    , m_stop(std::move(stop))
{
    std::error_code error;
    for (fs::path missing = fs::absolute(m_folder / "."); missing.has_relative_path() && !fs::exists(missing, error);
         missing = missing.parent_path())
        m_madeFolders.push_back(missing);
    try {
        fs::create_directories("." / m_folder);
        m_waiting = std::make_unique<os::TemporaryFolder>(m_folder, waitingPrefix);
    } catch (const fs::filesystem_error& failure) {
        refuse("Cannot write into {}: {}.", m_folder.string(), failure.code().message());
    }
    os::TemporaryFolder::removeAbandoned("." / m_folder, waitingPrefix);
}

NewFiles::~NewFiles()
{
    m_waiting.reset();
    std::error_code ignored;
    for (const fs::path& folder : m_madeFolders)
        fs::remove(folder, ignored); // only if it is empty
}

fs::path NewFiles::stage(const fs::path& name, const fs::path& origin)
{
    checkNotStopped(m_stop);
    const fs::path normal = name.lexically_normal();
    if (!normal.has_filename() || normal.is_absolute() || *normal.begin() == "..")
        refuse("{} would lie outside {}.", inQuotes(name.string()), m_folder.string());
    if (m_origins.try_emplace(normal, origin.empty() ? origin : realPath(origin)).second)
        m_names.push_back(normal);
    fs::create_directories((m_waiting->path() / normal).parent_path());
    return m_waiting->path() / normal;
}

void NewFiles::add(const fs::path& name, std::string_view content, const fs::path& origin)
{
    writeAtomically(stage(name, origin), [&](const ByteSink& write) { write(content); });
}

void NewFiles::copy(const fs::path& name, const fs::path& origin)
{
    writeAtomically(stage(name, origin), [&](const ByteSink& write) {
        readPieces(origin, [&](std::string_view piece) {
            checkNotStopped(m_stop);
            write(piece);
        });
    });
}

std::vector<WrittenFile> NewFiles::commit()
{
    std::vector<WrittenFile> files;
    std::vector<fs::path> changed;
    for (const fs::path& name : m_names) {
        checkNotStopped(m_stop);
        const fs::path path = m_folder / name;
        files.push_back({path, m_origins.at(name)});
        if (haveSameContent(path, m_waiting->path() / name))
            continue;
        changed.push_back(name);
        if (fs::exists(fs::symlink_status(path)))
            Outputs({}, m_replaces).add(path, OutputKind::Document);
    }
    for (const fs::path& name : changed)
        fs::create_directories("." / (m_folder / name).parent_path());
    for (const fs::path& name : changed)
        moveIntoPlace(m_waiting->path() / name, m_folder / name);
    return files;
}

} // namespace kiln
