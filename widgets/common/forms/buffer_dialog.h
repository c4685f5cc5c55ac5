#pragma once

#include "core/model/workspace.h"

class QWidget;

namespace kiln {

class Session;

/// Opens a dialog for all of a buffer. Does nothing if there is no such buffer.
void editBuffer(Session& session, const std::string& name, QWidget* parent);

/// Opens it for a new buffer, which then becomes the current launch's argument in this `position`, if one is given.
void addBuffer(Session& session, BufferSpec draft, QWidget* parent, std::optional<std::size_t> position = {});

} // namespace kiln
