#pragma once

class QWidget;

namespace kiln {

class Session;

/// Opens the dialog. Each change shows at once; Cancel takes them all back.
void editSettings(Session& session, QWidget* parent);

} // namespace kiln
