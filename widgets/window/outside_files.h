#pragma once

#include "core/sources/exchange.h"

class QWidget;

namespace kiln {

/// The window's consent to copying files from outside the project. A task cannot wait for a dialog, so its first try is
/// refused, and it starts again once the user has said yes.
class OutsideFiles
{
public:
    /// For the task. It must not outlive this object.
    Consent consent();
    /// Whether the task has met files that the user has not said yes to.
    bool areUnconfirmed() const { return m_met != m_allowed; }
    /// Shows those files, and allows them if the user says yes.
    bool confirm(QWidget* window);

private:
    std::vector<std::filesystem::path> m_met, m_allowed;
};

} // namespace kiln
