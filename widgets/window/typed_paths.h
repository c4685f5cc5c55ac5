#pragma once

#include <QObject>

namespace kiln {

/// Makes every file dialog take the path that is typed into it. Qt's own dialog selects each folder that the typing
/// passes through and keeps it selected, so Enter would choose that folder instead.
class TypedPaths : public QObject
{
public:
    explicit TypedPaths(QObject* parent);

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;
};

} // namespace kiln
