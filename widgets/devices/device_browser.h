#pragma once

#include "core/session/task_runner.h"
#include "widgets/common/controllers.h"
#include "widgets/devices/device_tree.h"

#include <QMainWindow>

class QComboBox;
class QLineEdit;
class QTabWidget;

namespace kiln {

class Banner;
class CeilingsView;
class ComparisonView;
class HintStack;
class ObjectsView;
class PropertyView;
class SummaryCard;

/// A window of its own for all that is known about devices.
class DeviceBrowser : public QMainWindow
{
    Q_OBJECT

public:
    using Context = Controllers<DeviceList, RunController>;

    enum Page { Properties, Comparison, Ceilings, Objects, Drivers };

    DeviceBrowser(const Context& context, QWidget* parent);

    /// `key` is that of the tree's row to select.
    void present(Page page, const std::string& key);
    void measure();
    void complain(const QString& message);

private:
    QWidget* makeSide();
    void addCommands();
    void applyFilter();
    void refresh();
    /// For a page that cannot show this row.
    QString hintFor(const DeviceNode& node) const;
    /// Calls `use` with all properties of each node, once their drivers have answered.
    Task complete(const std::vector<DeviceNode>& nodes, std::function<void(std::vector<DeviceInfo>)> use);
    void askExportName();
    void exportTo(const std::string& path);
    void askForExport();

    Context m_context;
    Banner* m_banner;
    QLineEdit *m_keywords, *m_extensions;
    QComboBox* m_type;
    DeviceTree* m_tree;
    SummaryCard* m_card;
    PropertyView* m_properties;
    ComparisonView* m_comparison;
    CeilingsView* m_ceilings;
    ObjectsView* m_objects;
    QTabWidget* m_tabs;
    std::array<HintStack*, Drivers> m_pages{};
    Task m_task;
};

} // namespace kiln
