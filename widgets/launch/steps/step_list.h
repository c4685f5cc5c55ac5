#pragma once

#include "core/edits/step_paths.h"
#include "widgets/common/controllers.h"

#include <QTimer>
#include <QTreeWidget>

namespace kiln {

class StepSelection;

/// The steps, a line each. It is as high as they are, up to a share of its panel.
class StepList : public QTreeWidget
{
    Q_OBJECT

public:
    using Context = Controllers<Document, RunController>;

    StepList(const Context& context, StepSelection& selection);

    void setRoom(int height);

signals:
    /// The selected step was dragged there.
    void dropped(const kiln::StepPath& gap);

protected:
    void drawBranches(QPainter*, const QRect&, const QModelIndex&) const override {} // loops never fold
    // A step never leaves the list, so dragging needs none of the desktop's machinery.
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void showEvent(QShowEvent* event) override;

private:
    struct Row
    {
        StepPath path;
        QTreeWidgetItem* item = nullptr;
        bool isLoop = false;
    };
    struct Drop
    {
        StepPath gap;
        int y = 0;
    };

    void refresh();
    void makeRows(const std::vector<ListedStep>& steps);
    void showStep(const ListedStep& listed, QTreeWidgetItem* item) const;
    void fit();
    std::optional<Drop> dropAt(QPoint point) const;
    void aim();
    void endDrag();

    Context m_context;
    StepSelection& m_selection;
    std::vector<Row> m_rows;
    int m_room = 0;
    std::optional<QPoint> m_pressed;
    QPoint m_pointer;
    QTimer m_dragging; ///< scrolls while the pointer is held beyond an end
    std::optional<Drop> m_drop;
};

} // namespace kiln
