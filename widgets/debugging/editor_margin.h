#pragma once

#include "widgets/common/controllers.h"

#include <QObject>

#include <map>
#include <set>

namespace kiln {

class SourceEditor;

/// One editor's margin with breakpoints, probes, findings and the debugger's line, which move with its text. The editor
/// owns it.
class EditorMargin : public QObject
{
    Q_OBJECT

public:
    using Context = Controllers<CheckController, ReplayController, DebugController>;

    enum Marker { FindingMarker = 1, ProbeMarker, BreakpointMarker, ConditionMarker, CallerMarker, CurrentMarker };
    static constexpr int margin = 1, findingMargin = 3, lineIndicator = 17;

    EditorMargin(const Context& context, SourceEditor& editor);

    /// Lines count from 1.
    void toggleBreakpoint(int line);
    /// Sets a breakpoint if there is none.
    void setCondition(int line, const std::string& condition);
    /// The breakpoints, by line.
    std::map<int, std::string> conditions() const;
    std::set<int> linesWith(Marker marker) const;

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    void restyle();
    void showBreakpoints();
    void showProbes();
    void followLines();
    void showFindings();
    void showStop();

    Context m_context;
    SourceEditor& m_editor;
    std::vector<std::pair<int, QString>> m_messages; ///< by marker handle
    std::map<int, std::string> m_conditions, m_probes; ///< likewise; the second has names
};

} // namespace kiln
