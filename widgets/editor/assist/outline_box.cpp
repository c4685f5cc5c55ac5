#include "widgets/editor/assist/outline_box.h"

#include "core/sources/text_map.h"
#include "widgets/common/labels.h"
#include "widgets/common/style/theme.h"
#include "widgets/editor/assist/code_text.h"
#include "widgets/editor/source_editor.h"

#include <QAbstractItemView>

namespace kiln {

OutlineBox::OutlineBox()
{
    setAccessibleName(tr("Outline"));
    setFocusPolicy(Qt::NoFocus);
    setSizeAdjustPolicy(AdjustToMinimumContentsLengthWithIcon);
    setMinimumContentsLength(16);
    setMaxVisibleItems(20);
    setIconSize({12, 12});
    connect(this, &QComboBox::activated, this, &OutlineBox::goTo);
}

void OutlineBox::setEditor(SourceEditor* editor)
{
    if (m_editor)
        m_editor->disconnect(this);
    m_editor = editor;
    setOutline({}, {});
    if (!editor)
        return;
    connect(editor, &SourceEditor::SCN_UPDATEUI, this, &OutlineBox::followCaret, Qt::QueuedConnection);
    connect(editor, &SourceEditor::SCN_MODIFIED, this, [this](int position, int change, const char*, int length) {
        if ((change & (+SourceEditor::SC_MOD_INSERTTEXT | SourceEditor::SC_MOD_DELETETEXT)) != 0)
            shift(static_cast<std::size_t>(position),
                  (change & SourceEditor::SC_MOD_INSERTTEXT) != 0 ? length : -length);
    });
}

void OutlineBox::setOutline(std::vector<OutlineEntry> outline, const Outcome& outcome)
{
    const auto isSame = [](const OutlineEntry& a, const OutlineEntry& b) {
        return a.name == b.name && a.isKernel == b.isKernel;
    };
    if (!std::ranges::equal(outline, m_outline, isSame)) {
        clear();
        const QIcon kernel = themedIcon("run", &Colors::good);
        QPixmap blank(iconSize()); // keeps the names in line
        blank.fill(Qt::transparent);
        for (const OutlineEntry& entry : outline)
            addItem(entry.isKernel ? kernel : QIcon(blank), qt(entry.name));
    }
    m_outline = std::move(outline);
    setPlaceholderText(outcome.ok() ? tr("Outline") : tr("No code assistance"));
    setToolTip(outcome.ok() ? tr("Kernels and functions (Ctrl+Shift+O)") : toolTipOf(qt(outcome.text())));
    setEnabled(!m_outline.empty());
    followCaret();
}

void OutlineBox::showPopup()
{
    if (count() == 0)
        return;
    view()->setMinimumWidth(view()->sizeHintForColumn(0) + 24);
    QComboBox::showPopup();
}

void OutlineBox::shift(std::size_t position, long bytes)
{
    for (OutlineEntry& entry : m_outline) {
        for (std::size_t* offset : {&entry.span.begin, &entry.span.end, &entry.nameOffset}) {
            if (*offset >= position)
                *offset =
                    static_cast<std::size_t>(std::max(static_cast<long>(*offset) + bytes, static_cast<long>(position)));
        }
    }
}

void OutlineBox::followCaret()
{
    if (!m_editor || view()->isVisible())
        return;
    const auto caret = static_cast<std::size_t>(caretOf(*m_editor));
    const auto found = std::ranges::find_if(
        m_outline, [&](const OutlineEntry& entry) { return entry.span.begin <= caret && caret <= entry.span.end; });
    setCurrentIndex(found == m_outline.end() ? -1 : static_cast<int>(found - m_outline.begin()));
}

void OutlineBox::goTo(int index)
{
    if (!m_editor || index < 0)
        return;
    const LineAndColumn place =
        lineAndColumn(m_editor->bytes(), m_outline.at(static_cast<std::size_t>(index)).nameOffset);
    m_editor->goTo(place.line, place.column);
}

} // namespace kiln
