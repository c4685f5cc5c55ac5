#pragma once

#include "widgets/common/controllers.h"

class QWidget;

// The pages of a profile that take further work on the device. Each follows the controller by itself.

namespace kiln {

using DetailContext = Controllers<Document, RunController, ProfileController>;

QWidget* makeRooflinePage(const DetailContext& context);
/// These two start their runs when they are shown.
QWidget* makeTouchesPage(const DetailContext& context);
QWidget* makeGroupsPage(const DetailContext& context);

} // namespace kiln
