#include "core/session/live/source_set.h"

#include "core/model/limits.h"

namespace kiln {

void SourceSet::open(const std::string& path)
{
    if (m_sources.contains(path))
        return;
    TextFile file = readText(path, limits::sourceBytes);
    auto text = std::make_shared<std::string>(file.text);
    m_sources[path] = {std::move(file), std::move(text)};
    emit opened(path);
}

void SourceSet::close(const std::string& path)
{
    if (!m_sources.contains(path))
        return;
    emit closing(path);
    m_sources.erase(path);
    emit closed();
}

void SourceSet::closeAll()
{
    for (const std::string& path : paths())
        close(path);
}

std::vector<std::string> SourceSet::paths() const
{
    std::vector<std::string> all;
    all.reserve(m_sources.size());
    for (const auto& entry : m_sources)
        all.push_back(entry.first);
    return all;
}

void SourceSet::setText(const std::string& path, std::string text)
{
    m_sources.at(path).text = std::make_shared<std::string>(std::move(text));
    emit edited(path);
}

bool SourceSet::isModified(const std::string& path) const
{
    const Source& source = m_sources.at(path);
    return *source.text != source.onDisk.text;
}

std::vector<std::string> SourceSet::modifiedPaths() const
{
    std::vector<std::string> modified = paths();
    std::erase_if(modified, [&](const std::string& path) { return !isModified(path); });
    return modified;
}

void SourceSet::save(const std::string& path)
{
    Source& source = m_sources.at(path);
    TextFile file{*source.text, source.onDisk.byteOrderMark};
    writeText(path, file);
    source.onDisk = std::move(file);
    emit saved(path);
}

decltype(FileContext::edited) SourceSet::texts() const
{
    decltype(FileContext::edited) all;
    for (const auto& [path, source] : m_sources)
        all[path] = source.text;
    return all;
}

} // namespace kiln
