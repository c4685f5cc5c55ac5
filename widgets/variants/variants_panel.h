#pragma once

#include "widgets/variants/variant_actions.h"

#include <QWidget>

namespace kiln {

/// The ranking of the variants and the grid of their tests, with the buttons for both.
class VariantsPanel : public QWidget
{
    Q_OBJECT

public:
    using Context = Controllers<Document, RunController, VariantController, Navigation>;

    VariantsPanel(const Context& context, const VariantActions& actions);
};

} // namespace kiln
