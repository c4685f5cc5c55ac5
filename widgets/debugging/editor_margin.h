#pragma once

#include <QObject>

#include <set>

namespace kiln {

class Session;
class SourceEditor;

/// One editor's margin with breakpoints, findings and the debugger's line, which move with its text. The editor owns
/// it.
class EditorMargin : public QObject
{
    Q_OBJECT

public:
    enum Marker { FindingMarker = 1, BreakpointMarker, CallerMarker, CurrentMarker };
    static constexpr int margin = 1, findingMargin = 3, lineIndicator = 17;

    EditorMargin(Session& session, SourceEditor& editor);

    /// Lines count from 1.
    void toggleBreakpoint(int line);
    std::set<int> linesWith(Marker marker) const;

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    void restyle();
    void showBreakpoints();
    void showFindings();
    void showStop();

    Session& m_session;
    SourceEditor& m_editor;
    std::vector<std::pair<int, QString>> m_messages; ///< by marker handle
};

} // namespace kiln
