#include "widgets/programs/compiler_panel.h"

namespace kiln {

CompilerPanel::CompilerPanel(Session&) {}

} // namespace kiln
