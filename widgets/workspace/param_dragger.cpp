#include "widgets/workspace/param_dragger.h"

#include "core/model/params.h"
#include "core/model/text.h"
#include "core/session/document.h"
#include "core/session/run_controller.h"
#include "widgets/common/labels.h"

#include <QAbstractItemView>
#include <QApplication>
#include <QMouseEvent>
#include <QRegularExpression>

#include <cmath>

namespace kiln {

ParamDragger::ParamDragger(Document& document, RunController& runs, QAbstractItemView& view, ParamAt paramAt)
    : QObject(&view)
    , m_document(document)
    , m_runs(runs)
    , m_view(view)
    , m_paramAt(std::move(paramAt))
{
    view.viewport()->setMouseTracking(true);
    view.viewport()->installEventFilter(this);
    m_rest.setSingleShot(true);
    m_rest.setInterval(20);
    connect(&runs, &RunController::finished, &m_rest, qOverload<>(&QTimer::start));
    connect(&m_rest, &QTimer::timeout, this, &ParamDragger::apply);
    connect(&document, &Document::opened, this, [this] { m_drag.reset(); });
}

bool ParamDragger::canDrag(const std::string& value)
{
    static const QRegularExpression number(R"(^-?\d{1,9}(\.\d{1,6})?$)"); // a double holds all these digits
    return number.match(qt(value)).hasMatch();
}

std::optional<ParamDragger::Drag> ParamDragger::dragAt(QPoint point) const
{
    const Param* param = findNamed(m_document.workspace().params, m_paramAt(m_view.indexAt(point)));
    if (!param || !canDrag(param->value))
        return std::nullopt;
    const QString text = qt(param->value);
    return Drag{param->name, text.toDouble(), static_cast<int>(text.section('.', 1).size()), point.x()};
}

bool ParamDragger::eventFilter(QObject*, QEvent* event)
{
    const QEvent::Type type = event->type();
    if (type != QEvent::MouseButtonPress && type != QEvent::MouseMove && type != QEvent::MouseButtonRelease)
        return false;
    const auto& mouse = *static_cast<const QMouseEvent*>(event);
    if (type == QEvent::MouseButtonPress && mouse.button() == Qt::LeftButton) {
        m_drag = dragAt(mouse.pos());
        m_due.reset();
        ++m_dragCount;
    } else if (type == QEvent::MouseButtonRelease) {
        apply();
        m_drag.reset();
    } else if (type == QEvent::MouseMove && m_drag && mouse.buttons() & Qt::LeftButton) {
        move(mouse);
        return true;
    } else if (type == QEvent::MouseMove) {
        m_view.viewport()->setCursor(dragAt(mouse.pos()) ? Qt::SizeHorCursor : Qt::ArrowCursor);
    }
    return false;
}

void ParamDragger::move(const QMouseEvent& event)
{
    constexpr int pixelsPerStep = 2;
    const int distance = event.pos().x() - m_drag->x;
    m_drag->hasMoved |= std::abs(distance) >= QApplication::startDragDistance();
    if (!m_drag->hasMoved)
        return;
    const int finer = event.modifiers() & Qt::ControlModifier ? 1 : 0;
    const int steps = distance / pixelsPerStep * (event.modifiers() & Qt::ShiftModifier ? 10 : 1);
    const double scale = std::pow(10, m_drag->decimals + finer);
    m_due = fmt::format("{:.{}f}", (std::round(m_drag->start * scale) + steps) / scale, m_drag->decimals + finer);
    if (!m_runs.isAutoRun() || (!m_runs.isBusy() && !m_rest.isActive()))
        apply();
}

void ParamDragger::apply()
{
    const std::optional<std::string> value = std::exchange(m_due, {});
    if (!value || !m_drag)
        return;
    const std::uint64_t before = m_document.revision();
    // An undo during the drag may have removed the param.
    attempt([&] {
        m_document.edit(
            tr("Edit %1").arg(qt(m_drag->name)),
            [&](Workspace& workspace) { setParam(workspace, m_drag->name, *value); },
            fmt::format("drag {}", m_dragCount));
    });
    if (m_runs.isAutoRun() && m_document.revision() != before)
        m_runs.run();
}

} // namespace kiln
