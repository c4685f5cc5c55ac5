#pragma once

#include <QWidget>

#include <map>

namespace kiln {

class DebugController;
class SourceEditor;

/// Writes the variables' values after the lines that mention them, while the debugger is stopped. The editor owns it.
class InlineValues : public QWidget
{
    Q_OBJECT

public:
    InlineValues(const DebugController& debugger, SourceEditor& editor);

    /// By line, from 1.
    const std::map<int, QString>& texts() const { return m_texts; }

protected:
    void paintEvent(QPaintEvent* event) override;
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    void collect();

    const DebugController& m_debugger;
    SourceEditor& m_editor;
    std::map<int, QString> m_texts;
};

} // namespace kiln
