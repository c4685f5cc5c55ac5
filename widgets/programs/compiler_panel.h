#pragma once

#include <QWidget>

class QMenu;

namespace kiln {

class Session;

/// What the compiler made of the source.
class CompilerPanel : public QWidget
{
    Q_OBJECT

public:
    explicit CompilerPanel(Session& session);
};

} // namespace kiln
