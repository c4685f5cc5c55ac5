#pragma once

#include "core/session/delay.h"
#include "widgets/common/controllers.h"

#include <QWidget>

namespace kiln {

class HintStack;
class TextView;

/// What the last run's kernels printed, as it comes. It stays while later builds fail.
class OutputPanel : public QWidget
{
    Q_OBJECT

public:
    using Context = Controllers<Document, RunController>;

    explicit OutputPanel(const Context& context);

signals:
    void hasOutputChanged(bool hasOutput);

private:
    void flush();

    TextView* m_text = nullptr; ///< until something is printed
    HintStack* m_stack;
    std::string m_pending; ///< a flood comes in thousands of pieces, and is shown a few times a second
    Delay m_delay{100};
    bool m_isOutdated = false;
};

} // namespace kiln
