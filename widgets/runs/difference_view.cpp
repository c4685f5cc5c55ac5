#include "widgets/runs/difference_view.h"

#include "widgets/common/style/theme.h"

namespace kiln {
namespace {

// Each kind's number is that of its style, its marker and, from INDIC_CONTAINER on, its indicator.

constexpr long signWidth = 2;

int numberOf(DifferenceLine::Kind kind)
{
    return static_cast<int>(kind);
}

std::string signOf(DifferenceLine::Kind kind)
{
    return kind == DifferenceLine::Kind::Title   ? ""
         : kind == DifferenceLine::Kind::Added   ? "+ "
         : kind == DifferenceLine::Kind::Removed ? "- "
                                                 : "  ";
}

bool continuesCharacter(char byte)
{
    return (byte & 0xc0) == 0x80;
}

} // namespace

DifferenceView::DifferenceView()
{
    setAccessibleName(tr("Changes"));
    setTabWidth(4);
    send(SCI_SETLEXER, SCLEX_CONTAINER);
    setMarginType(0, TextMarginRightJustified);
    setMarginMarkerMask(1, 0); // a marker that no margin shows colours its line
    followTheme(this, [this] { restyle(); });
}

void DifferenceView::restyle()
{
    send(SCI_STYLESETFORE, STYLE_DEFAULT, send(SCI_STYLEGETFORE, numberOf(DifferenceLine::Kind::Same)));
    send(SCI_STYLECLEARALL);
    send(SCI_STYLESETBOLD, numberOf(DifferenceLine::Kind::Title), 1);
    SendScintilla(SCI_STYLESETFORE, numberOf(DifferenceLine::Kind::Remark), colors().comment);
    setMarginsBackgroundColor(colors().base);
    for (const auto& [kind, color] : {std::pair(DifferenceLine::Kind::Removed, colors().error),
                                      {DifferenceLine::Kind::Added, colors().good},
                                      {DifferenceLine::Kind::Title, colors().muted}}) {
        send(SCI_MARKERDEFINE, numberOf(kind), SC_MARK_BACKGROUND);
        SendScintilla(SCI_MARKERSETBACK, numberOf(kind), color);
        send(SCI_MARKERSETALPHA, numberOf(kind), 32);
        const int indicator = INDIC_CONTAINER + numberOf(kind);
        send(SCI_INDICSETSTYLE, indicator, INDIC_FULLBOX);
        SendScintilla(SCI_INDICSETFORE, indicator, color);
        send(SCI_INDICSETALPHA, indicator, 60);
        send(SCI_INDICSETOUTLINEALPHA, indicator, 60);
        send(SCI_INDICSETUNDER, indicator, 1);
    }
}

void DifferenceView::display(const Differences& lines)
{
    std::string text;
    std::size_t highest = 0;
    for (const DifferenceLine& line : lines) {
        text += signOf(line.kind) + line.text + "\n";
        highest = std::max(highest, line.number);
    }
    send(SCI_MARKERDELETEALL, -1);
    send(SCI_MARGINTEXTCLEARALL);
    setBytes(text);
    setMarginWidth(0, QString::number(highest) + "00");
    send(SCI_STARTSTYLING, 0);
    for (long row = 0; row < std::ssize(lines); ++row) {
        const DifferenceLine& line = lines[row];
        send(SCI_SETSTYLING, send(SCI_LINELENGTH, row), numberOf(line.kind));
        if (line.kind != DifferenceLine::Kind::Same && line.kind != DifferenceLine::Kind::Remark)
            send(SCI_MARKERADD, row, numberOf(line.kind));
        if (line.number > 0)
            setMarginText(row, QString::number(line.number), numberOf(DifferenceLine::Kind::Remark));
    }
    markChangedParts(lines);
}

/// Where as many lines were added as removed, each is treated as an edit of its counterpart.
void DifferenceView::markChangedParts(const Differences& lines)
{
    const auto mark = [&](long row, long start, long tail) {
        send(SCI_SETINDICATORCURRENT, INDIC_CONTAINER + numberOf(lines[row].kind));
        send(SCI_INDICATORFILLRANGE, send(SCI_POSITIONFROMLINE, row) + signWidth + start,
             std::ssize(lines[row].text) - start - tail);
    };
    const auto endOf = [&](long row, DifferenceLine::Kind kind) {
        while (row < std::ssize(lines) && lines[row].kind == kind)
            ++row;
        return row;
    };
    for (long first = 0; first < std::ssize(lines);) {
        const long middle = endOf(first, DifferenceLine::Kind::Removed),
                   end = endOf(middle, DifferenceLine::Kind::Added);
        for (long row = first; middle - first == end - middle && row < middle; ++row) {
            const std::string &a = lines[row].text, &b = lines[row + middle - first].text;
            long head = std::ranges::mismatch(a, b).in1 - a.begin();
            long tail = std::mismatch(a.rbegin(), a.rend() - head, b.rbegin(), b.rend() - head).first - a.rbegin();
            while (head > 0 && continuesCharacter(a[head]))
                --head;
            while (tail > 0 && continuesCharacter(a[a.size() - tail]))
                --tail;
            mark(row, head, tail);
            mark(row + middle - first, head, tail);
        }
        first = std::max(end, first + 1);
    }
}

} // namespace kiln
