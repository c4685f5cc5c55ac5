#pragma once

#include <QColor>
#include <QFont>
#include <QIcon>

#include <functional>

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

void applyTheme(bool dark);
bool isDarkTheme();
const Colors& colors();

/// Calls `restyle` now, and after each change of theme for as long as `context` lives.
void followTheme(QObject* context, const std::function<void()>& restyle);

QFont codeFont();

/// One of resources/icons, drawn in a colour of whichever theme is current.
QIcon themedIcon(const QString& name, QColor Colors::*color = &Colors::text);

} // namespace kiln
