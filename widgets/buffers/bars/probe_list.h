#pragma once

#include "widgets/common/controllers.h"

#include <QWidget>

namespace kiln {

class ElidedLabel;

/// A row for each probe, with what it found and the choice of its visit. It takes no room without probes.
class ProbeList : public QWidget
{
    Q_OBJECT

public:
    using Context = Controllers<ReplayController, Navigation>;

    explicit ProbeList(const Context& context);

private:
    struct Row
    {
        std::string name;
        QWidget* widget = nullptr;
        ElidedLabel* summary = nullptr;
    };

    Row makeProbeRow(const std::string& name, const QString& text);
    void listProbes();
    void describeProbes();

    Context m_context;
    std::vector<Row> m_rows;
};

} // namespace kiln
