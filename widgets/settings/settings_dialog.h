#pragma once

class QWidget;

namespace kiln {

class RunController;

/// Opens the dialog. Each change shows at once; Cancel takes them all back.
void editSettings(RunController& runs, QWidget* parent);

} // namespace kiln
