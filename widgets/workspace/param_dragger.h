#pragma once

#include <QObject>
#include <QPoint>
#include <QTimer>

#include <functional>
#include <optional>

class QAbstractItemView;
class QMouseEvent;

namespace kiln {

class Document;
class RunController;

/// Changes a param that is a plain number when its value is dragged sideways. In live mode, the runs follow it.
class ParamDragger : public QObject
{
    Q_OBJECT

public:
    /// Gives the name of the param whose value is in a cell, or an empty string.
    using ParamAt = std::function<std::string(const QModelIndex&)>;

    ParamDragger(Document& document, RunController& runs, QAbstractItemView& view, ParamAt paramAt);

    static bool canDrag(const std::string& value);

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    struct Drag
    {
        std::string name;
        double start = 0;
        int decimals = 0;
        int x = 0;
        bool hasMoved = false;
    };

    std::optional<Drag> dragAt(QPoint point) const;
    void move(const QMouseEvent& event);
    void apply();

    Document& m_document;
    RunController& m_runs;
    QAbstractItemView& m_view;
    ParamAt m_paramAt;
    std::optional<Drag> m_drag;
    std::optional<std::string> m_due; ///< a value that waits for the present run, so that each run's picture is seen
    QTimer m_rest; ///< The viewers read a run's buffers in this time, before the next run replaces them.
    int m_dragCount = 0;
};

} // namespace kiln
