#include "widgets/profile/profile_margin.h"

#include "core/session/profile_controller.h"
#include "core/tools/profiling/line_figures.h"
#include "widgets/common/color_map.h"
#include "widgets/common/labels.h"
#include "widgets/common/style/theme.h"
#include "widgets/editor/source_editor.h"

#include <QHelpEvent>
#include <QToolTip>

#include <cmath>

namespace kiln {
namespace {

using Sci = SourceEditor;

/// The end of the name at `at`, with the indices, arguments and fields that follow it.
qsizetype endOfAccess(const QString& text, qsizetype at)
{
    while (at < text.size() && text[at] == '*')
        ++at;
    for (int depth = 0; at < text.size(); ++at) {
        const QChar letter = text[at];
        if (letter == '[' || letter == '(')
            ++depth;
        else if (letter == ']' || letter == ')'
                     ? --depth < 0
                     : depth == 0 && !letter.isLetterOrNumber() && letter != '_' && letter != '.')
            break;
    }
    return at;
}

int heatLevelOf(const LineFigure& figure, const Metrics& line, double hottest)
{
    const double share = hottest > 0 ? std::clamp(figure.heat(line) / hottest, 0.0, 1.0) : 0;
    return static_cast<int>(std::lround(share * (ProfileMargin::heatLevels - 1)));
}

} // namespace

ProfileMargin::ProfileMargin(const Context& context, SourceEditor& editor)
    : QObject(&editor)
    , m_context(context)
    , m_editor(editor)
{
    editor.setMarginType(margin, Sci::TextMarginRightJustified);
    editor.setMarginMarkerMask(margin, 0);
    editor.indicatorDefine(Sci::TextColorIndicator, dimIndicator);
    editor.indicatorDefine(Sci::DotsIndicator, accessIndicator);
    editor.setIndicatorHoverStyle(Sci::PlainIndicator, accessIndicator);
    editor.viewport()->installEventFilter(this);

    connect(&editor, &Sci::restyled, this, &ProfileMargin::restyle);
    connect(&editor, &Sci::SCN_INDICATORRELEASE, this, [this](int position) { chooseAccess(position); });
    connect(&context.profiles, &ProfileController::changed, this, &ProfileMargin::display);
    connect(&context.profiles, &ProfileController::marginChanged, this, &ProfileMargin::display);
    connect(&context.document, &Document::revised, this, &ProfileMargin::markOutdated);
    restyle();
    display();
}

void ProfileMargin::restyle()
{
    const Colors& c = colors();
    for (int style = outdatedStyle; style < coldestStyle + heatLevels; ++style) {
        const double heat = std::max(style - coldestStyle, 0) / (heatLevels - 1.0);
        m_editor.SendScintilla(Sci::SCI_STYLESETFONT, style, editorFont().family().toUtf8().constData());
        m_editor.send(Sci::SCI_STYLESETSIZEFRACTIONAL, style,
                      std::lround(editorFont().pointSizeF() * 0.9 * +Sci::SC_FONT_SIZE_MULTIPLIER));
        m_editor.SendScintilla(Sci::SCI_STYLESETFORE, style,
                               style == outdatedStyle ? c.border
                               : heat > 0             ? c.text
                                                      : c.muted);
        m_editor.SendScintilla(Sci::SCI_STYLESETBACK, style,
                               blend(c.base, blend(c.warning, c.error, heat), 0.5 * heat));
    }
    m_editor.setIndicatorForegroundColor(blend(c.base, c.text, 0.4), dimIndicator);
    m_editor.setIndicatorForegroundColor(c.accent, accessIndicator);
    m_editor.setIndicatorHoverForegroundColor(c.accent, accessIndicator);
    if (m_hasFigures)
        m_editor.setMarginWidth(margin, "00000000");
}

void ProfileMargin::clearMarks()
{
    for (const int indicator : {dimIndicator, accessIndicator}) {
        m_editor.send(Sci::SCI_SETINDICATORCURRENT, indicator);
        m_editor.send(Sci::SCI_INDICATORCLEARRANGE, 0, m_editor.length());
    }
    m_lines.clear();
    m_accesses.clear();
}

// The figures stay, since Scintilla moves them with their lines.
void ProfileMargin::markOutdated()
{
    if (m_lines.empty() || m_context.profiles.isCurrent())
        return;
    clearMarks();
    for (int row = 0; row < m_editor.lines(); ++row) {
        if (m_editor.send(Sci::SCI_MARGINGETSTYLE, row) >= coldestStyle)
            m_editor.send(Sci::SCI_MARGINSETSTYLE, row, outdatedStyle);
    }
}

void ProfileMargin::display()
{
    const ProfileController& profiles = m_context.profiles;
    const std::optional<Profile>& profile = profiles.state().profile;
    if (profile && profiles.marginFigure() && !profiles.isCurrent())
        return;
    if (std::exchange(m_hasFigures, false)) {
        clearMarks();
        m_editor.clearMarginText();
        m_editor.setMarginWidth(margin, 0);
    }
    if (!profile || !profiles.marginFigure())
        return;
    const LineFigure& figure = lineFigures()[*profiles.marginFigure()];
    m_lines = linesOfFile(*profile, m_editor.path());
    double hottest = 0;
    for (const KernelProfile& kernel : profile->kernels) {
        for (const LineProfile& line : kernel.lines)
            hottest = std::max(hottest, figure.heat(line.metrics));
    }
    for (const LineProfile& line : m_lines) {
        const int row = line.line - 1;
        if (line.metrics[Metric::Executions] > 0) {
            m_editor.setMarginText(row, qt(figure.text(line.metrics)) + " ",
                                   coldestStyle + heatLevelOf(figure, line.metrics, hottest));
            markAccesses(line);
        } else {
            const long start = m_editor.send(Sci::SCI_POSITIONFROMLINE, row);
            m_editor.send(Sci::SCI_SETINDICATORCURRENT, dimIndicator);
            m_editor.send(Sci::SCI_INDICATORFILLRANGE, start, m_editor.send(Sci::SCI_LINELENGTH, row));
        }
    }
    m_hasFigures = !m_lines.empty();
    if (m_hasFigures)
        m_editor.setMarginWidth(margin, "00000000");
}

// An access inside another's index comes later, so it gets its own part of the text.
void ProfileMargin::markAccesses(const LineProfile& line)
{
    const QString text = m_editor.text(line.line - 1);
    m_editor.send(Sci::SCI_SETINDICATORCURRENT, accessIndicator);
    for (const AccessProfile& access : line.accesses) {
        // A translation from CUDA knows no columns.
        const CodeSite& site = access.source.site;
        const qsizetype start = site.column > 0 ? site.column - 1 : text.indexOf(qt(access.example.memory.name) + "[");
        if (!access.isSeen() || start < 0)
            continue;
        const long from = m_editor.positionOf(line.line, static_cast<int>(start) + 1);
        const long to = m_editor.positionOf(line.line, static_cast<int>(endOfAccess(text, start)) + 1);
        m_accesses.push_back(access.source);
        m_editor.send(Sci::SCI_SETINDICATORVALUE, std::ssize(m_accesses));
        m_editor.send(Sci::SCI_INDICATORFILLRANGE, from, to - from);
    }
    m_editor.send(Sci::SCI_SETINDICATORVALUE, 1);
}

void ProfileMargin::chooseAccess(int position)
{
    const long value = m_editor.send(Sci::SCI_INDICATORVALUEAT, accessIndicator, position);
    if (value > 0 && value <= std::ssize(m_accesses) && !m_editor.hasSelectedText())
        emit m_context.profiles.accessChosen(m_accesses[value - 1]);
}

bool ProfileMargin::eventFilter(QObject*, QEvent* event)
{
    if (event->type() != QEvent::ToolTip || !m_hasFigures)
        return false;
    const auto* help = static_cast<QHelpEvent*>(event);
    int left = 0;
    for (int number = 0; number < margin; ++number)
        left += m_editor.marginWidth(number);
    if (help->x() < left || help->x() >= left + m_editor.marginWidth(margin))
        return false;
    const long row =
        m_editor.send(Sci::SCI_LINEFROMPOSITION, m_editor.send(Sci::SCI_POSITIONFROMPOINT, help->x(), help->y()));
    QStringList parts;
    if (m_lines.empty())
        parts << tr("These figures are from before the last edit. Profile (Ctrl+Shift+F5) updates them.");
    if (const auto line = std::ranges::find(m_lines, row + 1, &LineProfile::line); line != m_lines.end()) {
        for (const LineFigure& figure : lineFigures()) {
            if (const std::string value = figure.text(line->metrics); !value.empty())
                parts << qt(figure.title(m_context.profiles.state().profile->architecture) + ": " + value);
        }
    }
    QToolTip::showText(help->globalPos(), parts.isEmpty() ? QString() : toolTipOf(parts.join('\n')), &m_editor);
    return true;
}

} // namespace kiln
