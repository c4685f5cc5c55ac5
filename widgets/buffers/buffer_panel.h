#pragma once

#include <QWidget>

class QLineEdit;
class QTabBar;

namespace kiln {

class BufferModel;
class BufferTable;
class ElidedLabel;
class HintStack;
class Session;

/// The last run's buffers, one at a time.
class BufferPanel : public QWidget
{
    Q_OBJECT

public:
    explicit BufferPanel(Session& session, QWidget* parent = nullptr);

private:
    void takeRun();
    void showBuffer();
    void describeBuffer();
    void goToTyped();

    Session& m_session;
    QTabBar* m_tabs;
    ElidedLabel* m_description;
    QLineEdit* m_index;
    BufferModel* m_model;
    BufferTable* m_table;
    HintStack* m_stack = nullptr;
    QStringList m_names; ///< of the tabs
    std::string m_chosen; ///< the buffer that the user last asked for
};

} // namespace kiln
