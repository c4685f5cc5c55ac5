#pragma once

#include "core/formats/files.h"

#include <optional>

namespace kiln {

/// A text file as Kiln last read or wrote it, which tells another program's changes from Kiln's own.
class DiskCopy
{
public:
    DiskCopy() = default;
    /// An Error if the file cannot be read.
    DiskCopy(std::filesystem::path path, std::size_t limit);

    const std::string& text() const { return m_known.text; }
    bool isMissing() const { return m_isMissing; }

    /// Reads the file again, and returns whether it differs from text(). That lasts until accept().
    bool refresh();
    bool hasChanged() const { return m_newer.has_value(); }
    /// Takes what refresh() found as the known text.
    void accept();
    /// For edits that were made to an older text than the one on disk.
    void markChanged() { m_newer = m_known; }

    /// Keeps the file's encoding. Refuses to write over a change that was not accepted.
    void write(std::string text);

private:
    std::filesystem::path m_path;
    std::size_t m_limit = 0;
    TextFile m_known;
    std::optional<TextFile> m_newer;
    bool m_isMissing = false;
};

} // namespace kiln
