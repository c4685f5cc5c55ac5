#pragma once

#include <QWidget>

class QComboBox;
class QLineEdit;

namespace kiln {

class DebugSession;
class Message;
class ValueTree;

/// Some elements of a stopped launch's global, constant or local memory.
class MemoryView : public QWidget
{
public:
    explicit MemoryView(DebugSession& debugger);

    void refresh(std::uint64_t stop);

private:
    void ask();

    DebugSession& m_debugger;
    QComboBox* m_memories;
    QLineEdit* m_first;
    ValueTree* m_elements;
    Message* m_notice;
};

} // namespace kiln
