#pragma once

#include "core/devices/targets.h"
#include "widgets/common/controllers.h"

#include <QWidget>

class QProgressBar;
class QPushButton;

namespace kiln {

class BarList;
class Message;

/// A device's measured ceilings, and the button that measures them.
class CeilingsView : public QWidget
{
    Q_OBJECT

public:
    using Context = Controllers<DeviceList, RunController>;

    explicit CeilingsView(const Context& context);

    void display(const Target& target);
    void measure();

private:
    void refresh();
    void draw(const Peaks& peaks, std::size_t count);

    Context m_context;
    Target m_target;
    std::optional<std::string> m_measured; ///< the id of the device that is being measured
    PeakProgress m_progress;
    QString m_failure;
    QPushButton* m_button;
    QProgressBar* m_bar;
    Message* m_status;
    BarList* m_chart;
};

} // namespace kiln
