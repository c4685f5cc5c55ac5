#pragma once

#include "core/model/diagnostic.h"
#include "widgets/common/text_view.h"

namespace kiln {

/// Edits one source file.
class SourceEditor : public TextView
{
    Q_OBJECT

public:
    SourceEditor(std::string path, std::string_view text, QWidget* parent = nullptr);

    const std::string& path() const { return m_path; }

    /// Line and column count from 1, and columns count characters.
    void goTo(int line, int column);

    /// Marks those that are in this file, in place of the last ones.
    void showDiagnostics(const std::vector<Diagnostic>& diagnostics);

private:
    long positionOf(int line, int column) const;
    void restyle();
    void fitMargin();

    std::string m_path;
};

} // namespace kiln
