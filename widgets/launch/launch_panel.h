#pragma once

#include "core/model/workspace.h"

#include <QWidget>

#include <map>

class QComboBox;
class QFormLayout;
class QPushButton;
class QScrollArea;

namespace kiln {

class HintStack;
class LaunchForm;
class Message;
class Session;

/// The current launch: its kernel, a form made from the kernel's signature, and how its last run went.
class LaunchPanel : public QWidget
{
    Q_OBJECT

public:
    explicit LaunchPanel(Session& session, QWidget* parent = nullptr);

private:
    void refresh();
    void refreshChoices(std::size_t number);
    void chooseKernel(int index);
    void fitToSignature();

    Session& m_session;
    QFormLayout* m_head;
    QComboBox* m_step;
    QComboBox* m_kernel;
    Message* m_problem;
    QPushButton* m_fit;
    QScrollArea* m_scroll;
    LaunchForm* m_form = nullptr;
    HintStack* m_stack = nullptr;
    /// Launches as they were when another kernel was chosen, by number and kernel, for when it is chosen again.
    std::map<std::pair<std::size_t, std::string>, LaunchSpec> m_visited;
};

} // namespace kiln
