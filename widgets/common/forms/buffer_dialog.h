#pragma once

#include "core/model/workspace.h"
#include "widgets/common/controllers.h"

class QWidget;

namespace kiln {

using BufferFormContext = Controllers<Document, DeviceList, InspectionController, RunController, Navigation>;

/// Opens a dialog for all of a buffer. Does nothing if there is no such buffer.
void editBuffer(const BufferFormContext& context, const std::string& name, QWidget* parent);

/// Opens it for a new buffer, which then becomes the current launch's argument in this `position`, if one is given.
void addBuffer(const BufferFormContext& context, BufferSpec draft, QWidget* parent,
               std::optional<std::size_t> position = {});

} // namespace kiln
