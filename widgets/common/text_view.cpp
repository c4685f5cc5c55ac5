#include "widgets/common/text_view.h"

#include "widgets/common/style/theme.h"

namespace kiln {

TextView::TextView(QWidget* parent)
    : QsciScintilla(parent)
{
    setUtf8(true);
    setReadOnly(true);
    setCaretWidth(2);
    setMarginWidth(1, 0);
    setScrollWidth(1);
    setScrollWidthTracking(true);
    send(SCI_SETMARGINLEFT, 0, 6);
    followTheme(this, [this] {
        setFont(editorFont());
        setColor(colors().text);
        setPaper(colors().base);
        setCaretForegroundColor(colors().text);
        setSelectionBackgroundColor(colors().selection);
        resetSelectionForegroundColor();
    });
}

std::string TextView::bytes() const
{
    return {static_cast<const char*>(SendScintillaPtrResult(SCI_GETCHARACTERPOINTER)),
            static_cast<std::size_t>(length())};
}

QString TextView::annotation(int row) const
{
    QByteArray text(send(SCI_ANNOTATIONGETTEXT, row), '\0');
    SendScintilla(SCI_ANNOTATIONGETTEXT, static_cast<unsigned long>(row), static_cast<void*>(text.data()));
    return QString::fromUtf8(text);
}

void TextView::select(long start, long end)
{
    send(SCI_ENSUREVISIBLE, send(SCI_LINEFROMPOSITION, start));
    send(SCI_SETSEL, start, end);
    send(SCI_CHOOSECARETX);
}

void TextView::setBytes(std::string_view bytes)
{
    const bool wasReadOnly = isReadOnly();
    setReadOnly(false);
    send(SCI_CLEARALL);
    setReadOnly(wasReadOnly);
    appendBytes(bytes);
}

void TextView::appendBytes(std::string_view bytes)
{
    const bool wasReadOnly = isReadOnly();
    setReadOnly(false);
    send(SCI_SETUNDOCOLLECTION, wasReadOnly ? 0 : 1);
    // QScintilla answers each change by counting all the characters before it, for screen readers.
    const long events = send(SCI_GETMODEVENTMASK);
    send(SCI_SETMODEVENTMASK, wasReadOnly ? 0 : events);
    SendScintilla(SCI_APPENDTEXT, bytes.size(), bytes.data());
    send(SCI_SETMODEVENTMASK, events);
    setReadOnly(wasReadOnly);
}

} // namespace kiln
