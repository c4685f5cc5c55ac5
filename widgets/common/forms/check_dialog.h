#pragma once

#include <cstddef>
#include <string>

class QWidget;

namespace kiln {

class Session;

/// These open a dialog for a check's buffer, expected values and tolerances.
void editCheck(Session& session, std::size_t index, QWidget* parent);
void addCheck(Session& session, const std::string& buffer, QWidget* parent);

} // namespace kiln
