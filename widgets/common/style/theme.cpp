#include "widgets/common/style/theme.h"

#include "widgets/common/style/style.h"

#include <QApplication>
#include <QFile>
#include <QFontDatabase>
#include <QIconEngine>
#include <QPainter>
#include <QPixmapCache>
#include <QSvgRenderer>
#include <QToolTip>

namespace kiln {
namespace {

// clang-format off
const Colors lightColors{
    .window = 0xf3f3f5, .base = 0xffffff, .line = 0xf0f0f3, .border = 0xd5d6db, .selection = 0xfde3cf,
    .text = 0x1f2127, .muted = 0x666a75, .accent = 0xc2551b,
    .good = 0x1a7f37, .warning = 0x8f6200, .error = 0xc62828,
    .keyword = 0xa626a4, .type = 0x0b6e99, .builtin = 0x3555c8, .number = 0xa85200, .string = 0x2e7d32,
    .comment = 0x727782, .directive = 0x7a5c00,
    .write = 0x3b7dd8, .kernel = 0xd9651f, .read = 0x2a9670};
const Colors darkColors{
    .window = 0x26282e, .base = 0x1c1e22, .line = 0x272a30, .border = 0x3d4048, .selection = 0x553522,
    .text = 0xdfe1e6, .muted = 0x979ca8, .accent = 0xf08a4b,
    .good = 0x62c57d, .warning = 0xe2b24f, .error = 0xff8078,
    .keyword = 0xd494ec, .type = 0x5fc4d6, .builtin = 0x82aaff, .number = 0xf0a868, .string = 0x9ccc7c,
    .comment = 0x9399a6, .directive = 0xdcc27a,
    .write = 0x5f9cf0, .kernel = 0xf08a4b, .read = 0x4cbf96};
// clang-format on

class Notifier : public QObject
{
    Q_OBJECT

public:
    std::optional<bool> dark; ///< none until a theme is applied
    std::optional<QFont> editorFont;

signals:
    void changed();
};

Notifier& notifier()
{
    static Notifier instance;
    return instance;
}

QByteArray resource(const QString& path)
{
    QFile file(path);
    return file.open(QIODevice::ReadOnly) ? file.readAll() : QByteArray();
}

QPalette paletteOf(const Colors& c)
{
    QPalette palette(c.text, c.window, c.base, c.border, c.border, c.text, c.text, c.base, c.window);
    palette.setColor(QPalette::Highlight, c.selection);
    palette.setColor(QPalette::HighlightedText, c.text);
    palette.setColor(QPalette::AlternateBase, c.line);
    palette.setColor(QPalette::PlaceholderText, c.muted);
    palette.setColor(QPalette::Link, c.accent);
    palette.setColor(QPalette::ToolTipBase, c.window);
    palette.setColor(QPalette::ToolTipText, c.text);
    QColor faint = c.muted;
    faint.setAlphaF(0.6F);
    for (const auto role : {QPalette::WindowText, QPalette::Text, QPalette::ButtonText})
        palette.setColor(QPalette::Disabled, role, faint);
    return palette;
}

class ThemedIcon : public QIconEngine
{
public:
    ThemedIcon(QString name, QColor Colors::*color)
        : m_name(std::move(name))
        , m_color(color)
    {
    }

    QIconEngine* clone() const override { return new ThemedIcon(m_name, m_color); }

    void paint(QPainter* painter, const QRect& rect, QIcon::Mode mode, QIcon::State state) override
    {
        painter->drawPixmap(rect, pixmap(rect.size() * painter->device()->devicePixelRatio(), mode, state));
    }

    QPixmap pixmap(const QSize& size, QIcon::Mode mode, QIcon::State) override
    {
        const QString color = (mode == QIcon::Disabled ? colors().border : colors().*m_color).name();
        const QString key = QString("%1 %2 %3x%4").arg(m_name, color).arg(size.width()).arg(size.height());
        QPixmap image;
        if (QPixmapCache::find(key, &image) || size.isEmpty())
            return image;
        image = QPixmap(size);
        image.fill(Qt::transparent);
        QSvgRenderer renderer(resource(":/icons/" + m_name + ".svg").replace("currentColor", color.toLatin1()));
        renderer.setAspectRatioMode(Qt::KeepAspectRatio);
        QPainter painter(&image);
        renderer.render(&painter);
        painter.end();
        QPixmapCache::insert(key, image);
        return image;
    }

private:
    QString m_name;
    QColor Colors::*m_color;
};

} // namespace

void applyTheme(bool dark, const std::optional<QFont>& editorFont)
{
    notifier().editorFont = editorFont;
    if (std::exchange(notifier().dark, dark) != dark) {
        QApplication::setCursorFlashTime(0); // a blinking caret would be all that an idle window does
        QApplication::setStyle(makeStyle()); // which polishes every widget anew
        QApplication::setPalette(paletteOf(colors()));
        QToolTip::setPalette(paletteOf(colors()));
    }
    emit notifier().changed();
}

bool isDarkTheme()
{
    return notifier().dark.value_or(false);
}

const Colors& colors()
{
    return isDarkTheme() ? darkColors : lightColors;
}

void followTheme(QObject* context, const std::function<void()>& restyle)
{
    restyle();
    QObject::connect(&notifier(), &Notifier::changed, context, restyle);
}

QFont codeFont()
{
    QFont font = QFontDatabase::systemFont(QFontDatabase::FixedFont);
    const bool isPortable = !QFontDatabase::applicationFontFamilies(0).isEmpty(); // then the system may have no fonts
    if (isPortable && !QFontInfo(font).fixedPitch())
        font.setFamily("DejaVu Sans Mono");
    font.setPointSizeF(QApplication::font().pointSizeF());
    return font;
}

QFont editorFont()
{
    const std::optional<QFont>& chosen = notifier().editorFont;
    return chosen ? *chosen : codeFont();
}

QIcon themedIcon(const QString& name, QColor Colors::*color)
{
    return QIcon(new ThemedIcon(name, color));
}

} // namespace kiln

#include "theme.moc"
