#include "widgets/programs/program_actions.h"

namespace kiln {

ProgramActions::ProgramActions(Session&, AllDevicesPanel&, QMenu&, QWidget*) {}

} // namespace kiln
