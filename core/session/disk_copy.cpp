#include "core/session/disk_copy.h"

#include "core/model/error.h"

#include <utility>

namespace kiln {

DiskCopy::DiskCopy(std::filesystem::path path, std::size_t limit)
    : m_path(std::move(path))
    , m_limit(limit)
    , m_known(readText(m_path, limit))
{
}

bool DiskCopy::refresh()
{
    TextFile file;
    m_isMissing = !attempt([&] { file = readText(m_path, m_limit); }).ok();
    if (m_isMissing)
        m_newer.reset();
    else if (file.text != m_known.text || m_newer)
        m_newer = std::move(file);
    return hasChanged();
}

void DiskCopy::accept()
{
    if (auto newer = std::exchange(m_newer, std::nullopt))
        m_known = std::move(*newer);
}

void DiskCopy::write(std::string text)
{
    if (refresh())
        refuse("{} was not saved, since another program has changed it. Choose which version to keep first.",
               m_path.filename().string());
    TextFile file{std::move(text), m_known.byteOrderMark};
    writeText(m_path, file);
    m_known = std::move(file);
    m_isMissing = false;
}

} // namespace kiln
