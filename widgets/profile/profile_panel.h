#pragma once

#include "widgets/common/controllers.h"

#include <QWidget>

class QComboBox;
class QStackedWidget;
class QTabBar;
class QTreeWidget;

namespace kiln {

struct CountedAccess;
class ElidedLabel;
class HintStack;
class KernelPage;
class WarpView;

/// Why each kernel takes its time.
class ProfilePanel : public QWidget
{
    Q_OBJECT

public:
    using Context = Controllers<Document, RunController, ProfileController, Navigation>;

    explicit ProfilePanel(const Context& context);

private:
    QLayout* makeHead();
    void refresh();
    void showStatus();
    void showWarp();
    void selectAccess(const CountedAccess& access);

    Context m_context;
    QTabBar* m_tabs;
    ElidedLabel* m_status;
    QComboBox* m_architecture;
    QComboBox* m_margin;
    QAction* m_pin = nullptr;
    QTreeWidget* m_advice;
    QTreeWidget* m_lines;
    KernelPage* m_kernels;
    QStackedWidget* m_pages;
    WarpView* m_warp;
    HintStack* m_stack = nullptr;
};

} // namespace kiln
