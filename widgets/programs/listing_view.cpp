#include "widgets/programs/listing_view.h"

#include "core/model/text.h"
#include "widgets/common/style/theme.h"

namespace kiln {
namespace {

enum ListingStyle { CodeStyle, CommentStyle, LabelStyle };

bool isLabel(std::string_view code)
{
    return code.ends_with(':') || code.starts_with("define ") || code.find(".entry ") != std::string_view::npos;
}

} // namespace

ListingView::ListingView()
{
    setAccessibleName(tr("Compiler output"));
    setTabWidth(4);
    send(SCI_SETLEXER, SCLEX_CONTAINER);
    send(SCI_SETENDATLASTLINE, 0); // so that the last kernel can be at the top too
    connect(this, &QsciScintillaBase::SCN_STYLENEEDED, this, [this](int end) { styleUpTo(end); });
    followTheme(this, [this] {
        send(SCI_STYLESETFORE, STYLE_DEFAULT, send(SCI_STYLEGETFORE, CodeStyle));
        send(SCI_STYLECLEARALL);
        SendScintilla(SCI_STYLESETFORE, CommentStyle, colors().comment);
        SendScintilla(SCI_STYLESETFORE, LabelStyle, colors().keyword);
    });
}

void ListingView::display(const Listing& listing, const std::string& kernel)
{
    const bool isSamePlace = listing.title == m_listing.title && kernel == m_kernel;
    if (isSamePlace && listing.text == m_listing.text)
        return;
    const long offset = isSamePlace ? firstVisibleLine() - m_kernelLine : 0;
    if (listing.text != std::exchange(m_listing, listing).text)
        setBytes(listing.text);
    m_kernel = kernel;
    const std::size_t start = listing.startOf(kernel);
    m_kernelLine = start == std::string::npos ? 0 : send(SCI_LINEFROMPOSITION, static_cast<long>(start));
    send(SCI_GOTOLINE, m_kernelLine);
    send(SCI_SETFIRSTVISIBLELINE, std::max(m_kernelLine + offset, 0L));
}

void ListingView::styleUpTo(long end)
{
    const std::string_view text = m_listing.text;
    auto at = static_cast<std::size_t>(send(SCI_POSITIONFROMLINE, send(SCI_LINEFROMPOSITION, send(SCI_GETENDSTYLED))));
    send(SCI_STARTSTYLING, static_cast<long>(at));
    while (at < std::min(static_cast<std::size_t>(end), text.size())) {
        const std::string_view line = text.substr(at, std::min(text.find('\n', at), text.size() - 1) + 1 - at);
        const std::string_view code = line.substr(0, line.find(m_listing.comment));
        send(SCI_SETSTYLING, std::ssize(code), isLabel(trimmed(code)) ? LabelStyle : CodeStyle);
        send(SCI_SETSTYLING, std::ssize(line) - std::ssize(code), CommentStyle);
        at += line.size();
    }
}

} // namespace kiln
