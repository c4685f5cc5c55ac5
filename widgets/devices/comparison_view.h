#pragma once

#include "core/model/device_digest.h"

#include <QWidget>

class QCheckBox;
class QLineEdit;
class QTableWidget;

namespace kiln {

class HintStack;

/// Devices side by side, a column each.
class ComparisonView : public QWidget
{
    Q_OBJECT

public:
    ComparisonView();

    /// `titles` has one for each device.
    void display(const std::vector<DeviceInfo>& devices, const QStringList& titles);

protected:
    void resizeEvent(QResizeEvent* event) override;

private:
    void fill();
    void fit();

    QLineEdit* m_search;
    QCheckBox* m_onlyDifferences;
    QTableWidget* m_table;
    HintStack* m_stack;
    std::vector<ComparedProperty> m_rows;
};

} // namespace kiln
