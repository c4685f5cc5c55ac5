#pragma once

#include <QColor>
#include <QFont>
#include <QIcon>

#include <functional>
#include <optional>

class QObject;

namespace kiln {

/// Every colour in the window comes from here.
struct Colors
{
    QColor window, base, line, border, selection;
    QColor text, muted, accent;
    QColor good, warning, error;
    QColor keyword, type, builtin, number, string, comment, directive;
    QColor write, kernel, read;
};

/// Without a font of its own, the editor has codeFont().
void applyTheme(bool dark, const std::optional<QFont>& editorFont = {});
bool isDarkTheme();
const Colors& colors();

/// Calls `restyle` now, and after each change of theme for as long as `context` lives.
void followTheme(QObject* context, const std::function<void()>& restyle);

/// For names and numbers in forms and tables.
QFont codeFont();
/// For sources, logs and listings.
QFont editorFont();

/// One of resources/icons, drawn in a colour of whichever theme is current.
QIcon themedIcon(const QString& name, QColor Colors::*color = &Colors::text);

} // namespace kiln
