#pragma once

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

    long positionOf(int line, int column) const;

signals:
    /// Scintilla's styles have been set anew.
    void restyled();

private:
    void restyle();
    void fitMargin();

    std::string m_path;
};

} // namespace kiln
