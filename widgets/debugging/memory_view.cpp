#include "widgets/debugging/memory_view.h"

#include "core/model/text.h"
#include "core/session/debug_controller.h"
#include "widgets/common/forms/fields.h"
#include "widgets/common/labels.h"
#include "widgets/common/layouts.h"
#include "widgets/debugging/value_tree.h"

#include <QComboBox>
#include <QLineEdit>
#include <QRegularExpressionValidator>

namespace kiln {

MemoryView::MemoryView(DebugController& debugger)
    : m_debugger(debugger)
    , m_memories(makeChooser(tr("Memory")))
    , m_first(new QLineEdit)
    , m_elements(new ValueTree(tr("Memory contents")))
    , m_notice(new Message)
{
    m_first->setAccessibleName(tr("First element"));
    m_first->setPlaceholderText(tr("from 0"));
    m_first->setToolTip(tr("The first of the %1 elements that are shown").arg(MemoryWindow::length));
    m_first->setValidator(new QRegularExpressionValidator(QRegularExpression("[0-9]{0,18}"), this));
    m_first->setFixedWidth(fontMetrics().horizontalAdvance("0000000000"));
    m_elements->setColumnHidden(2, true);
    m_notice->setContentsMargins(6, 2, 6, 2);
    auto* head = makeRow(nullptr, {{m_memories, 1}, m_first}, {4, 3, 4, 3}, 4);
    makeColumn(this, {head, {m_elements, 1}, m_notice});
    connect(m_memories, &QComboBox::activated, this, &MemoryView::ask);
    connect(m_first, &QLineEdit::textEdited, this, &MemoryView::ask);
}

void MemoryView::ask()
{
    const std::vector<DebugMemory>& memories = m_debugger.state().memories;
    if (const auto row = static_cast<std::size_t>(m_memories->currentIndex()); row < memories.size())
        m_debugger.chooseWindow({memories[row].name, m_first->text().toULongLong()});
}

void MemoryView::refresh(std::uint64_t stop)
{
    const DebugState& state = m_debugger.state();
    const MemoryWindow& window = m_debugger.wishes().window;
    QStringList titles;
    for (const DebugMemory& memory : state.memories)
        titles << qt(fmt::format("{}: {} {}[{}]", memory.name, spaceName(memory.space), memory.type, memory.count));
    setChoices(m_memories, titles);
    m_elements->display(state.elements, stop);
    const DebugMemory* shown = findNamed(state.memories, window.name);
    m_memories->setCurrentIndex(shown ? static_cast<int>(shown - state.memories.data()) : 0);
    m_notice->display(shown && window.first >= shown->count
                          ? tr("It has only %1.").arg(qt(plural(shown->count, "element")))
                          : QString(),
                      Tone::Warning);
    if (!shown)
        ask();
}

} // namespace kiln
