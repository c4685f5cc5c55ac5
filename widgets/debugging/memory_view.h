#pragma once

#include <QWidget>

class QComboBox;
class QLineEdit;

namespace kiln {

class DebugController;
class Message;
class ValueTree;

/// Some elements of a stopped launch's global, constant or local memory.
class MemoryView : public QWidget
{
public:
    explicit MemoryView(DebugController& debugger);

    void refresh(std::uint64_t stop);

private:
    void ask();

    DebugController& m_debugger;
    QComboBox* m_memories;
    QLineEdit* m_first;
    ValueTree* m_elements;
    Message* m_notice;
};

} // namespace kiln
