#pragma once

#include "core/model/tuning.h"

#include <QTreeView>

namespace kiln {

class TuningController;

/// A row for each variant, as they arrive. Any column sorts it.
class VariantTable : public QTreeView
{
    Q_OBJECT

public:
    explicit VariantTable(TuningController& tuning);

    /// Returns the selected variants from top to bottom.
    std::vector<const VariantResult*> chosen() const;
    void choose(const VariantResult& variant);

private:
    class Model;
    class Order;

    void fitColumns();

    Model* m_model;
    Order* m_order;
    std::vector<TuneAxis> m_axes; ///< that the columns were fitted to
};

} // namespace kiln
