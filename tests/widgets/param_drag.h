#pragma once

#include "tests/widgets/workbench.h"

#include <QTreeWidget>

namespace kiln::test {

/// Holds the mouse button down on a param's value in the Workspace panel, for as long as it lives.
class ParamDrag
{
public:
    ParamDrag(const Workbench& kiln, const QString& param)
    {
        QCoreApplication::processEvents();
        const auto* tree = kiln.find<QTreeWidget>("Workspace");
        const QTreeWidgetItem* row = tree->findItems(param, Qt::MatchExactly | Qt::MatchRecursive).at(0);
        m_viewport = tree->viewport();
        m_point = tree->visualRect(tree->indexFromItem(row, 1)).center();
        QTest::mousePress(m_viewport, Qt::LeftButton, {}, m_point);
    }
    ~ParamDrag() { QTest::mouseRelease(m_viewport, Qt::LeftButton, {}, m_point); }
    Q_DISABLE_COPY_MOVE(ParamDrag)

    void moveBy(int pixels)
    {
        m_point.rx() += pixels;
        QTest::mouseMove(m_viewport, m_point);
    }

private:
    QWidget* m_viewport = nullptr;
    QPoint m_point;
};

} // namespace kiln::test
