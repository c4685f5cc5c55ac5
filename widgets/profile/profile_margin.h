#pragma once

#include "core/tools/profiling/profile.h"
#include "widgets/common/controllers.h"

#include <QObject>

namespace kiln {

class SourceEditor;

/// Shows a profile in one editor: a figure and its heat beside each line, unexecuted lines dimmed, and accesses
/// underlined for a click. The editor owns it.
class ProfileMargin : public QObject
{
    Q_OBJECT

public:
    using Context = Controllers<Document, ProfileController>;

    static constexpr int margin = 4, dimIndicator = 18, accessIndicator = 19;
    /// The styles of the levels of heat follow the coldest's.
    static constexpr int outdatedStyle = 200, coldestStyle = 201, heatLevels = 9;

    ProfileMargin(const Context& context, SourceEditor& editor);

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    void restyle();
    void display();
    void markAccesses(const LineProfile& line);
    void clearMarks();
    void markOutdated();
    void chooseAccess(int position);

    Context m_context;
    SourceEditor& m_editor;
    std::vector<LineProfile> m_lines; ///< while the profile is of the editor's text
    std::vector<CountedAccess> m_accesses; ///< by the indicator's value, from 1
    bool m_hasFigures = false;
};

} // namespace kiln
