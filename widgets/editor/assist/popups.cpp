#include "widgets/editor/assist/popups.h"

#include "widgets/common/labels.h"
#include "widgets/common/style/theme.h"
#include "widgets/editor/assist/code_text.h"
#include "widgets/editor/source_editor.h"

namespace kiln {

void placePopup(QWidget& popup, const SourceEditor& editor, long position, Side side, int inset)
{
    QRect cell = cellAt(editor, position);
    if (cell.bottom() < 0 || cell.top() >= editor.viewport()->height())
        return popup.hide();
    const QWidget* window = popup.parentWidget();
    cell.moveTopLeft(window->mapFromGlobal(editor.viewport()->mapToGlobal(cell.topLeft())));
    const int above = cell.top() - popup.height() - 2;
    const int below = cell.bottom() + 3;
    const bool fitsBelow = below + popup.height() <= window->height();
    const bool goesAbove = above >= 0 && (side == Side::Above || !fitsBelow);
    popup.move(std::max(0, std::min(cell.left() - inset, window->width() - popup.width())), goesAbove ? above : below);
    if (popup.isHidden()) {
        popup.raise();
        popup.show();
    }
}

Tip::Tip(const QString& name, QWidget* window)
    : QLabel(window)
{
    hide();
    setAccessibleName(name);
    setSurface(this, Surface::Popup);
    setMargin(4);
    setTextFormat(Qt::RichText);
    setAlignment(Qt::AlignLeft | Qt::AlignTop);
    setAttribute(Qt::WA_TransparentForMouseEvents);
    followTheme(this, [this] {
        hide(); // its text has the other theme's colours
        setFont(codeFont());
    });
}

void Tip::display(const QString& html, const SourceEditor& editor, long position, Side side)
{
    const QString whole = "<div style='white-space:pre-wrap'>" + html + "</div>";
    if (whole != text()) {
        const int widest = std::min(parentWidget()->width(), fontMetrics().horizontalAdvance('m') * 104);
        setWordWrap(false);
        setText(whole);
        const QSize natural = sizeHint();
        setWordWrap(natural.width() > widest);
        resize(wordWrap() ? QSize(widest, heightForWidth(widest)) : natural);
    }
    placePopup(*this, editor, position, side, 8);
}

QString plainHtml(std::string_view text, const QColor& color)
{
    constexpr std::size_t longest = 4000;
    return "<span style='color:" + color.name() + "'>"
         + qt(text.substr(0, longest)).toHtmlEscaped().replace('\n', "<br>") + "</span>";
}

} // namespace kiln
