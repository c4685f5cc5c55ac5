#include "widgets/settings/preferences.h"

#include "widgets/common/style/theme.h"

#include <QApplication>
#include <QSettings>

namespace kiln {
namespace {

QStringList themeNames()
{
    return {"desktop", "light", "dark"};
}

} // namespace

Preferences Preferences::load()
{
    const QSettings settings;
    return {static_cast<Theme>(std::max<qsizetype>(themeNames().indexOf(settings.value("theme").toString()), 0)),
            settings.value("fontFamily").toString(), std::max(settings.value("fontSize").toInt(), 0),
            std::max(settings.value("timeLimit").toInt(), 0)};
}

void Preferences::save() const
{
    QSettings settings;
    settings.setValue("theme", themeNames().at(static_cast<int>(theme)));
    settings.setValue("fontFamily", fontFamily);
    settings.setValue("fontSize", fontSize);
    settings.setValue("timeLimit", timeLimit);
}

void Preferences::applyLook() const
{
    // Asked before Kiln's own palette takes its place.
    static const bool isDesktopDark = QApplication::palette().window().color().lightness() < 128;
    std::optional<QFont> font;
    if (!fontFamily.isEmpty() || fontSize > 0) {
        font = codeFont();
        if (!fontFamily.isEmpty())
            font->setFamily(fontFamily);
        if (fontSize > 0)
            font->setPointSize(fontSize);
    }
    applyTheme(theme == Theme::Desktop ? isDesktopDark : theme == Theme::Dark, font);
}

} // namespace kiln
