#include "widgets/editor/assist/code_assist.h"

namespace kiln {

CodeAssist::CodeAssist(Session&, EditorPanel&, QMenu&) {}

} // namespace kiln
