#pragma once

#include <QObject>

namespace kiln {

class TextView;

/// While this lives, an editor announces only its first few changes one by one, and the rest together at the end.
///
/// Each announcement takes time in proportion to the text: QScintilla counts the characters before the change for
/// screen readers, and the document copies the text. A command that changes every line would take quadratic time.
class BulkEdit
{
public:
    explicit BulkEdit(TextView& editor);
    ~BulkEdit();
    BulkEdit(const BulkEdit&) = delete;
    BulkEdit& operator=(const BulkEdit&) = delete;

private:
    TextView& m_editor;
    long m_events; ///< the editor's previous mask of announced events
    int m_changes = 0;
    QMetaObject::Connection m_counter;
};

} // namespace kiln
