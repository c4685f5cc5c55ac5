#pragma once

#include <QWidget>

namespace kiln {

class Session;

/// What the last run's kernels printed, as it comes.
class OutputPanel : public QWidget
{
    Q_OBJECT

public:
    explicit OutputPanel(Session& session, QWidget* parent = nullptr);

signals:
    void hasOutputChanged(bool hasOutput);
};

} // namespace kiln
