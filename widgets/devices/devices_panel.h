#pragma once

#include "widgets/common/controllers.h"
#include "widgets/devices/device_browser.h"

class QMenu;

namespace kiln {

class Message;

/// The tree of devices in a dock, and the way to their browser.
class DevicesPanel : public QWidget
{
    Q_OBJECT

public:
    using Context = Controllers<DeviceList, RunController>;

    explicit DevicesPanel(const Context& context);

    void fillMenu(QMenu& menu);

private:
    /// Opens the browser on the row with that key.
    DeviceBrowser& browse(DeviceBrowser::Page page, const std::string& key);
    std::string chosenKey() const;
    void showHint();

    Context m_context;
    DeviceTree* m_tree;
    Message* m_hint;
    DeviceBrowser* m_browser = nullptr; ///< made when it is first wanted
};

} // namespace kiln
