#pragma once

#include <QTimer>

namespace kiln {

/// A timer that fires once for each start.
class Delay : public QTimer
{
public:
    explicit Delay(int milliseconds = 0)
    {
        setSingleShot(true);
        setInterval(milliseconds);
    }
};

} // namespace kiln
