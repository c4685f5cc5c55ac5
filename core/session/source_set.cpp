#include "core/session/source_set.h"

#include "core/model/limits.h"

#include <QScopeGuard>

namespace kiln {

void SourceSet::open(const std::string& path)
{
    if (m_sources.contains(path))
        return;
    DiskCopy file(path, limits::sourceBytes);
    auto text = std::make_shared<std::string>(file.text());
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
    return *source.text != source.onDisk.text() || source.onDisk.isMissing();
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
    const auto tell = qScopeGuard([this] { emit stateChanged(); }); // a refusal may have found a conflict
    source.onDisk.write(*source.text);
    emit saved();
}

void SourceSet::reread(const std::string& path)
{
    Source& source = m_sources.at(path);
    const bool hasEdits = *source.text != source.onDisk.text();
    if (source.onDisk.refresh() && !hasEdits)
        return resolveConflict(path, false);
    emit stateChanged();
}

void SourceSet::resolveConflict(const std::string& path, bool keepEdits)
{
    DiskCopy& onDisk = m_sources.at(path).onDisk;
    onDisk.accept();
    if (!keepEdits)
        replaceText(path, onDisk.text());
    emit stateChanged();
}

void SourceSet::replaceText(const std::string& path, std::string text)
{
    m_sources.at(path).text = std::make_shared<std::string>(std::move(text));
    emit replaced(path);
    emit edited(path);
}

UnsavedWork::File SourceSet::unsavedWork(const std::string& path) const
{
    return {path, text(path), fingerprint(m_sources.at(path).onDisk.text())};
}

void SourceSet::restore(const UnsavedWork::File& file)
{
    open(file.path);
    DiskCopy& onDisk = m_sources.at(file.path).onDisk;
    if (fingerprint(onDisk.text()) != file.basis && onDisk.text() != file.text)
        onDisk.markChanged();
    replaceText(file.path, file.text);
}

decltype(FileContext::edited) SourceSet::texts() const
{
    decltype(FileContext::edited) all;
    for (const auto& [path, source] : m_sources)
        all[path] = source.text;
    return all;
}

} // namespace kiln
