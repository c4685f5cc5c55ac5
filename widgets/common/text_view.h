#pragma once

#include <Qsci/qsciscintilla.h>

namespace kiln {

/// Scintilla in the theme's colours, holding bytes rather than characters: text that is not UTF-8 survives it, and
/// megabytes cost no layout.
class TextView : public QsciScintilla
{
    Q_OBJECT

public:
    explicit TextView(QWidget* parent = nullptr);

    std::string bytes() const;
    /// These two functions also work when the view is read-only.
    void setBytes(std::string_view bytes);
    void appendBytes(std::string_view bytes);

    /// This hides QScintilla's own function, which returns uninitialised memory in version 2.14.1.
    QString annotation(int row) const;

    /// Unfolds and selects. The caret is at `end`, and moving it up or down starts from there.
    void select(long start, long end);

    /// Sends Scintilla a message. Its own function has too many overloads to take mixed integer types.
    long send(unsigned message, long first = 0, long second = 0) const
    {
        return SendScintilla(message, static_cast<unsigned long>(first), second);
    }
};

} // namespace kiln
