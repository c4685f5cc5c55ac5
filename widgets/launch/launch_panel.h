#pragma once

#include "core/model/workspace.h"
#include "widgets/common/controllers.h"

#include <QWidget>

#include <map>

class QBoxLayout;
class QComboBox;
class QPushButton;

namespace kiln {

class HintStack;
class LaunchForm;
class Message;
class StepActions;
class StepForm;
class StepList;
class StepSelection;
class VariantBar;
struct Turns;

/// The list of steps, a form for the selected one, and how the last run went. A lone launch goes without the list.
class LaunchPanel : public QWidget
{
    Q_OBJECT

public:
    using Context = Controllers<Document, DeviceList, InspectionController, RunController, CheckController,
                                VariantController, Navigation>;

    explicit LaunchPanel(const Context& context);

    void showStep(const StepPath& path);

protected:
    void resizeEvent(QResizeEvent* event) override;

private:
    void makeList();
    QWidget* makeHead();
    QWidget* makeContent();
    QString hint() const;
    void refresh();
    /// Each returns whether its form shows the problem.
    bool refreshLaunch(const Turns& turns);
    bool refreshStep(const Turns& turns);
    void refreshKernels(const LaunchSpec& launch);
    void chooseKernel(int index);
    void fitToSignature();
    void showSource();

    Context m_context;
    StepSelection* m_selection;
    StepActions* m_actions;
    HintStack* m_stack;

    // These are null until the first source has been read.
    VariantBar* m_variants = nullptr;
    StepList* m_list = nullptr;
    QWidget* m_toolBar = nullptr;
    QWidget* m_add = nullptr; ///< while there is no list
    QComboBox* m_kernel = nullptr;
    QPushButton* m_fit = nullptr;
    QWidget* m_head = nullptr;
    Message* m_notice = nullptr;
    Message* m_problem = nullptr;
    QBoxLayout* m_forms = nullptr;

    LaunchForm* m_launchForm = nullptr;
    StepForm* m_stepForm = nullptr;
    /// Remembers the selected launch for each kernel that the user switched away from, in case it is chosen again.
    std::map<std::string, LaunchSpec> m_visited;
};

} // namespace kiln
