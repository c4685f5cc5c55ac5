#include "core/formats/new_files.h"

#include "core/model/error.h"
#include "core/model/text.h"

#include <cstdlib>
#include <fstream>

namespace kiln {
namespace {

namespace fs = std::filesystem;

bool haveSameContent(const fs::path& a, const fs::path& b)
{
    std::ifstream first(a, std::ios::binary), second(b, std::ios::binary);
    using Bytes = std::istreambuf_iterator<char>;
    return fs::file_size(a) == fs::file_size(b) && std::equal(Bytes(first), Bytes(), Bytes(second), Bytes());
}

} // namespace

NewFiles::NewFiles(fs::path folder, bool replaces)
    : m_folder(std::move(folder))
    , m_replaces(replaces)
{
    std::error_code error;
    for (fs::path missing = fs::absolute(m_folder / "."); missing.has_relative_path() && !fs::exists(missing, error);
         missing = missing.parent_path())
        m_madeFolders.push_back(missing);
    std::string name = m_folder / ".kiln-XXXXXX";
    if (fs::create_directories(m_folder / ".", error); error || !::mkdtemp(name.data()))
        refuse("Cannot write into {}: {}.", m_folder.string(),
               error ? error.message() : std::generic_category().message(errno));
    m_waiting = name;
}

NewFiles::~NewFiles()
{
    std::error_code ignored;
    fs::remove_all(m_waiting, ignored);
    for (const fs::path& folder : m_madeFolders)
        fs::remove(folder, ignored); // only if it is empty
}

fs::path NewFiles::stage(const fs::path& name)
{
    const fs::path normal = name.lexically_normal();
    if (!normal.has_filename() || normal.is_absolute() || *normal.begin() == "..")
        refuse("{} would lie outside {}.", inQuotes(name.string()), m_folder.string());
    if (!contains(m_names, normal))
        m_names.push_back(normal);
    fs::create_directories((m_waiting / normal).parent_path());
    return m_waiting / normal;
}

void NewFiles::add(const fs::path& name, std::string_view content)
{
    writeAtomically(stage(name), [&](const ByteSink& write) { write(content); });
}

std::vector<fs::path> NewFiles::commit()
{
    std::vector<fs::path> paths;
    for (const fs::path& name : m_names) {
        const fs::path& path = paths.emplace_back(m_folder / name);
        if (fs::is_directory(path))
            refuse("{} is a folder, where a file must go. Choose another place.", path.string());
        if (!m_replaces && fs::exists(path) && !haveSameContent(path, m_waiting / name))
            refuse("{} exists already. {}", path.string(), replacingAdvice);
    }
    for (const fs::path& path : paths)
        fs::create_directories(path.parent_path() / ".");
    for (const fs::path& name : m_names)
        fs::rename(m_waiting / name, m_folder / name);
    return paths;
}

} // namespace kiln
