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
    markerDefine(Background, litMarker);
    followTheme(this, [this] {
        setMarkerBackgroundColor(colors().selection, litMarker);
        send(SCI_STYLESETFORE, STYLE_DEFAULT, send(SCI_STYLEGETFORE, CodeStyle));
        send(SCI_STYLECLEARALL);
        SendScintilla(SCI_STYLESETFORE, CommentStyle, colors().comment);
        SendScintilla(SCI_STYLESETFORE, LabelStyle, colors().keyword);
    });
}

void ListingView::display(const Listing& listing, const std::string& kernel)
{
    const bool isSamePlace = listing.title == m_listing.title && kernel == m_kernel;
    if (isSamePlace && listing.code.text == m_listing.code.text)
        return;
    const long offset = isSamePlace ? firstVisibleLine() - m_kernelLine : 0;
    if (listing.code.text != std::exchange(m_listing, listing).code.text)
        setBytes(listing.code.text);
    m_kernel = kernel;
    const std::size_t start = listing.startOf(kernel);
    m_kernelLine = start == std::string::npos ? 0 : send(SCI_LINEFROMPOSITION, static_cast<long>(start));
    send(SCI_GOTOLINE, m_kernelLine);
    send(SCI_SETFIRSTVISIBLELINE, std::max(m_kernelLine + offset, 0L));
}

void ListingView::light(const std::string& file, int line)
{
    markerDeleteAll(litMarker);
    for (const std::size_t row : m_listing.rowsFrom(file, line))
        markerAdd(static_cast<int>(row), litMarker);
}

void ListingView::showLit()
{
    const long top = firstVisibleLine(), height = send(SCI_LINESONSCREEN);
    const auto firstFrom = [this](long row) { return markerFindNext(static_cast<int>(row), 1U << litMarker); };
    if (firstFrom(top) != firstFrom(top + height) || firstFrom(0) < 0)
        return;
    const long first = firstFrom(m_kernelLine) >= 0 ? firstFrom(m_kernelLine) : firstFrom(0);
    send(SCI_SETFIRSTVISIBLELINE, std::max(first - height / 4, 0L));
}

std::pair<std::string, int> ListingView::origin() const
{
    const TracedCode& code = m_listing.code;
    const auto row = static_cast<std::size_t>(send(SCI_LINEFROMPOSITION, send(SCI_GETCURRENTPOS)));
    if (row >= code.origins.size() || code.origins[row].line == 0)
        return {};
    return {code.files[code.origins[row].file], code.origins[row].line};
}

void ListingView::styleUpTo(long end)
{
    const std::string_view text = m_listing.code.text;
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
