#pragma once

#include "core/model/step_path.h"

#include <QWidget>

namespace kiln {

class Document;

/// How a panel asks for something that another shows. Panels emit these signals, and the window routes them.
class Navigation : public QObject
{
    Q_OBJECT

public:
    /// The document owns it, so that it outlives every panel.
    explicit Navigation(Document& document);

    /// The launch that panels show, by its number.
    std::size_t currentLaunch() const { return m_currentLaunch; }
    void selectLaunch(std::size_t number);

    /// The file and the line of the editor's caret.
    const std::pair<std::string, int>& caret() const { return m_caret; }
    void moveCaret(const std::string& path, int line);

signals:
    void caretMoved();
    void currentLaunchChanged();
    void sourceRequested(const std::string& path, int line, int column);
    void bufferRequested(const std::string& name);
    void elementRequested(const std::string& buffer, std::uint64_t index, bool againstOtherDevice);
    /// Asks for the debugger, at the work-item that an element of the shown data comes from.
    void originRequested(const std::string& buffer, std::uint64_t index);
    void stepRequested(const kiln::StepPath& path);
    void checkRequested(std::uint32_t check); ///< `check` is its position in the last run's checks.
    void definesRequested();
    /// Brings forward the dock that is or holds `panel`.
    void panelRequested(QWidget* panel);
    /// Shows a message in the status bar for a few seconds.
    void statusRequested(const QString& message);

private:
    std::size_t m_currentLaunch = 0;
    std::pair<std::string, int> m_caret;
};

} // namespace kiln
