#include "widgets/programs/all_devices_panel.h"

namespace kiln {

AllDevicesPanel::AllDevicesPanel(Session&) {}

} // namespace kiln
