#include "widgets/editor/bulk_edit.h"

#include "widgets/common/text_view.h"

namespace kiln {
namespace {

constexpr int mostAnnounced = 8;

} // namespace

BulkEdit::BulkEdit(TextView& editor)
    : m_editor(editor)
    , m_events(editor.send(TextView::SCI_GETMODEVENTMASK))
    , m_counter(QObject::connect(&editor, &TextView::textChanged, &editor, [this] {
        if (++m_changes == mostAnnounced)
            m_editor.send(TextView::SCI_SETMODEVENTMASK, 0);
    }))
{
}

BulkEdit::~BulkEdit()
{
    QObject::disconnect(m_counter);
    if (m_changes < mostAnnounced)
        return;
    m_editor.send(TextView::SCI_SETMODEVENTMASK, m_events);
    emit m_editor.textChanged();
    emit m_editor.linesChanged();
}

} // namespace kiln
