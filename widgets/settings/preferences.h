#pragma once

#include <QString>

namespace kiln {

/// What the Settings dialog sets.
struct Preferences
{
    enum class Theme { Desktop, Light, Dark };

    Theme theme = Theme::Desktop;
    QString fontFamily; ///< of the editor; empty for the desktop's
    int fontSize = 0; ///< in points; 0 for the desktop's
    int timeLimit = 0; ///< in seconds; 0 for none

    static Preferences load();
    void save() const;

    void applyLook() const;
};

} // namespace kiln
