#include "widgets/editor/find_bar.h"

#include "core/model/error.h"
#include "widgets/common/labels.h"
#include "widgets/common/style/theme.h"
#include "widgets/editor/bulk_edit.h"
#include "widgets/editor/source_editor.h"

#include <QGridLayout>
#include <QLineEdit>
#include <QRegularExpression>
#include <QShortcut>
#include <QToolButton>

namespace kiln {
namespace {

using Sci = QsciScintillaBase;

constexpr int matchIndicator = 16;
constexpr std::size_t mostMarked = 5000;

void clearMarks(TextView& editor)
{
    editor.send(Sci::SCI_SETINDICATORCURRENT, matchIndicator);
    editor.send(Sci::SCI_INDICATORCLEARRANGE, 0, editor.length());
}

void mark(TextView& editor, std::span<const SearchMatch> matches)
{
    editor.indicatorDefine(QsciScintilla::StraightBoxIndicator, matchIndicator);
    QColor color = colors().warning;
    color.setAlpha(60);
    editor.setIndicatorForegroundColor(color, matchIndicator);
    clearMarks(editor);
    for (const SearchMatch& match : matches.first(std::min(matches.size(), mostMarked)))
        editor.send(Sci::SCI_INDICATORFILLRANGE, static_cast<long>(match[0].start),
                    static_cast<long>(match[0].end - match[0].start));
}

ByteRange selectionOf(const TextView& editor)
{
    return {static_cast<std::size_t>(editor.send(Sci::SCI_GETSELECTIONSTART)),
            static_cast<std::size_t>(editor.send(Sci::SCI_GETSELECTIONEND))};
}

std::size_t startOf(const SearchMatch& match)
{
    return match[0].start;
}

} // namespace

FindBar::FindBar()
    : m_find(new QLineEdit(this))
    , m_replacement(new QLineEdit(this))
    , m_matchCase(addButton("Aa", tr("Match case"), true))
    , m_wholeWords(addButton("Word", tr("Whole words"), true))
    , m_regularExpression(addButton(".*", tr("Regular expression"), true))
    , m_status(new ElidedLabel(Tone::Muted))
    , m_problem(new Message)
{
    m_find->setAccessibleName(tr("Find"));
    m_find->setPlaceholderText(tr("Find"));
    m_replacement->setAccessibleName(tr("Replace with"));
    m_replacement->setPlaceholderText(tr("Replace with"));
    m_replacement->setToolTip(tr("With a regular expression, \\1 is the first group and \\n a line end"));
    QToolButton* previous = addButton("↑", tr("Previous match (Shift+F3)"));
    QToolButton* next = addButton("↓", tr("Next match (F3)"));
    QToolButton* close = addButton({}, tr("Close (Esc)"));
    close->setIcon(themedIcon("close", &Colors::muted));
    QToolButton* one = addButton(tr("Replace"), tr("Replace this match (Enter)"));
    QToolButton* all = addButton(tr("Replace All"), tr("Replace every match"));
    m_status->setMinimumWidth(fontMetrics().horizontalAdvance(tr("000 of 000")));
    m_replaceRow = {m_replacement, one, all};

    const auto rowOf = [](std::initializer_list<QWidget*> widgets) {
        auto* row = new QHBoxLayout;
        for (QWidget* widget : widgets)
            row->addWidget(widget);
        return row;
    };
    QHBoxLayout* findRow = rowOf({m_matchCase, m_wholeWords, m_regularExpression, previous, next, m_status, close});
    findRow->setStretchFactor(m_status, 1);
    QHBoxLayout* replaceRow = rowOf({one, all});
    replaceRow->addStretch();
    auto* grid = new QGridLayout(this);
    grid->setContentsMargins(6, 4, 4, 4);
    grid->setSpacing(3);
    grid->addWidget(m_find, 0, 0);
    grid->addLayout(findRow, 0, 1);
    grid->addWidget(m_replacement, 1, 0);
    grid->addLayout(replaceRow, 1, 1);
    grid->addWidget(m_problem, 2, 0, 1, 2);
    grid->setColumnStretch(0, 2);
    grid->setColumnStretch(1, 3);
    setTabOrder(m_replacement, one);
    setTabOrder(one, all);

    // As the query is typed, the selection moves to the first match from where it starts.
    const auto searchFromHere = [this] {
        search();
        if (!m_matches.empty()) {
            const auto found = std::ranges::lower_bound(m_matches, selectionOf(*m_editor).start, {}, startOf);
            select(found == m_matches.end() ? m_matches.front() : *found);
        }
    };
    connect(m_find, &QLineEdit::textEdited, this, searchFromHere);
    for (QToolButton* option : {m_matchCase, m_wholeWords, m_regularExpression})
        connect(option, &QToolButton::toggled, this, searchFromHere);
    connect(m_find, &QLineEdit::returnPressed, this, [this] { step(true); });
    connect(next, &QToolButton::clicked, this, [this] { step(true); });
    connect(previous, &QToolButton::clicked, this, [this] { step(false); });
    connect(m_replacement, &QLineEdit::returnPressed, this, &FindBar::replaceCurrent);
    connect(one, &QToolButton::clicked, this, &FindBar::replaceCurrent);
    connect(all, &QToolButton::clicked, this, &FindBar::replaceAll);
    connect(close, &QToolButton::clicked, this, &FindBar::dismiss);
    new QShortcut(Qt::Key_Escape, this, this, &FindBar::dismiss, Qt::WidgetWithChildrenShortcut);
    new QShortcut(
        Qt::SHIFT | Qt::Key_Return, this, [this] { step(false); }, Qt::WidgetWithChildrenShortcut);
    connect(&m_refresh, &QTimer::timeout, this, [this] {
        if (isVisible())
            search();
    });
    hide();
}

QToolButton* FindBar::addButton(const QString& text, const QString& name, bool isOption)
{
    auto* button = new QToolButton(this);
    button->setText(text);
    button->setToolTip(name);
    button->setAccessibleName(name);
    button->setCheckable(isOption);
    return button;
}

void FindBar::setEditor(TextView* editor)
{
    if (m_editor) {
        disconnect(m_editor, nullptr, &m_refresh, nullptr);
        clearMarks(*m_editor);
    }
    m_editor = editor;
    if (!editor)
        return hide();
    connect(editor, &TextView::textChanged, &m_refresh, qOverload<>(&QTimer::start));
    m_refresh.start();
}

SourceEditor* FindBar::source() const
{
    return qobject_cast<SourceEditor*>(m_editor);
}

void FindBar::open(bool withReplace)
{
    if (!m_editor)
        return;
    if (const QString selected = m_editor->selectedText();
        !selected.isEmpty() && !selected.contains('\n') && m_editor->hasFocus())
        m_find->setText(m_regularExpression->isChecked() ? QRegularExpression::escape(selected) : selected);
    for (QWidget* widget : m_replaceRow)
        widget->setVisible(withReplace && source());
    show();
    search();
    m_find->setFocus();
    m_find->selectAll();
}

void FindBar::dismiss()
{
    hide();
    if (m_editor) {
        clearMarks(*m_editor);
        m_editor->setFocus();
    }
}

void FindBar::search()
{
    m_refresh.stop();
    m_matches.clear();
    if (!m_editor)
        return;
    const Outcome outcome = attempt([this] {
        m_matches = findAll(m_editor->bytes(), {m_find->text(), m_matchCase->isChecked(), m_wholeWords->isChecked(),
                                                m_regularExpression->isChecked()});
    });
    if (isVisible())
        mark(*m_editor, m_matches);
    const bool isFruitless = m_matches.empty() && !m_find->text().isEmpty();
    m_problem->display(qt(outcome.message), Tone::Error);
    m_status->setText(!outcome.ok()       ? QString()
                      : isFruitless       ? tr("No match")
                      : m_matches.empty() ? QString()
                                          : tr("%1 found").arg(m_matches.size()));
    setTone(m_status, isFruitless ? Tone::Error : Tone::Muted);
}

void FindBar::select(const SearchMatch& match)
{
    m_editor->select(static_cast<long>(match[0].start), static_cast<long>(match[0].end));
    m_status->setText(tr("%1 of %2").arg(&match - m_matches.data() + 1).arg(m_matches.size()));
}

std::vector<SearchMatch>::const_iterator FindBar::selectedMatch() const
{
    return std::ranges::find(m_matches, selectionOf(*m_editor), [](const SearchMatch& match) { return match[0]; });
}

void FindBar::step(bool forwards)
{
    if (m_find->text().isEmpty())
        return open(false);
    search();
    if (m_matches.empty())
        return;
    const auto count = std::ssize(m_matches);
    auto index = std::ranges::lower_bound(m_matches, selectionOf(*m_editor).start, {}, startOf) - m_matches.begin();
    index += !forwards ? count - 1 : selectedMatch() != m_matches.end() ? 1 : 0;
    select(m_matches[static_cast<std::size_t>(index % count)]);
}

void FindBar::replace(std::span<const SearchMatch> matches)
{
    const std::string text = m_editor->bytes();
    const std::string pattern = m_replacement->text().toStdString();
    // Each match is an edit of its own, so that the lines between them keep their breakpoints and folds.
    long growth = 0;
    {
        const BulkEdit edit(*m_editor);
        m_editor->beginUndoAction();
        for (const SearchMatch& match : matches) {
            const std::string result = m_regularExpression->isChecked()
                                         ? expandReplacement(pattern, match, text, source()->lineEnd())
                                         : pattern;
            const auto start = static_cast<long>(match[0].start);
            const auto end = static_cast<long>(match[0].end);
            source()->replaceBytes(start + growth, end + growth, result);
            growth += std::ssize(result) - (end - start);
        }
        m_editor->endUndoAction();
    }
    const long caret = static_cast<long>(matches.back()[0].end) + growth;
    m_editor->select(caret, caret);
}

void FindBar::replaceCurrent()
{
    search();
    if (m_matches.empty())
        return;
    if (const auto selected = selectedMatch(); selected != m_matches.end())
        replace({selected, 1});
    step(true);
}

void FindBar::replaceAll()
{
    search();
    const std::size_t count = m_matches.size();
    if (count == 0)
        return;
    replace(m_matches);
    search();
    m_status->setText(tr("%1 replaced").arg(count));
    setTone(m_status, Tone::Muted);
}

} // namespace kiln
