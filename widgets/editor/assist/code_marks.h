#pragma once

#include "core/model/code.h"

#include <QObject>

namespace kiln {

class SourceEditor;

/// One editor's squiggles and dimmed lines, which move with its text. The editor owns it.
class CodeMarks : public QObject
{
    Q_OBJECT

public:
    enum Indicator { Inactive = 8, Warning, Error };

    explicit CodeMarks(SourceEditor& editor);
    static CodeMarks& of(const SourceEditor& editor);

    /// While the driver's marks are set, even as an empty list, they replace libclang's. Only the driver's marks show
    /// their messages under the line, since lines must not jump while the user types.
    void setDriverMarks(const std::optional<std::vector<CodeMark>>& marks);
    void setAnalysis(const CodeAnalysis& analysis);

    /// The marks at a position, without their spans.
    std::vector<CodeMark> at(long position) const;

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    void restyle();
    void clear(Indicator indicator);
    void underline(const std::vector<CodeMark>& marks);
    void annotate(const std::vector<CodeMark>& marks);
    void wrapMessages();

    SourceEditor& m_editor;
    std::vector<CodeMark> m_shown; ///< an indicator's value is a position in this list, from 1
    bool m_showsDriver = false;
};

} // namespace kiln
