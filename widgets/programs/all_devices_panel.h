#pragma once

#include <QWidget>

class QMenu;

namespace kiln {

class Session;

/// One build result for each device.
class AllDevicesPanel : public QWidget
{
    Q_OBJECT

public:
    explicit AllDevicesPanel(Session& session);

signals:
    /// It has something new to show.
    void wanted();
};

} // namespace kiln
