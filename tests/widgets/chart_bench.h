#pragma once

#include "tests/widgets/workbench.h"
#include "widgets/buffers/charts/chart_view.h"

#include <QAbstractButton>
#include <QApplication>
#include <QComboBox>
#include <QLabel>
#include <QWheelEvent>

namespace kiln::test {

/// One view in a window of its own, which follows a buffer of a Workbench's runs as a pane would.
template<typename View>
class ChartBench
{
public:
    ChartBench(Workbench& kiln, const DataSource& source, QSize size = {700, 400})
        : view(kiln.window->context())
        , m_kiln(kiln)
    {
        QObject::connect(&view, &BufferView::picked, [this](Position position) { picked = position; });
        QObject::connect(&view, &BufferView::failed, [](const QString& message) { QFAIL(qPrintable(message)); });
        view.resize(size);
        view.show();
        show(source);
    }

    void show(const DataSource& source)
    {
        for (const BufferResult& buffer : m_kiln.session->runs.lastRun()->result.buffers) {
            if (buffer.layout.name == source.buffer)
                view.setData({source, layoutOf(source, buffer.layout)});
        }
        settle();
    }

    void settle()
    {
        QCoreApplication::processEvents();
        QVERIFY(m_kiln.await([this] { return view.isSettled(); }, 30'000));
    }

    QWidget* canvas() const { return view.focusProxy(); }
    QString readOut() const { return control<QLabel>("Read-out")->text(); }
    QString legend() const { return control<QWidget>("Legend")->accessibleDescription(); }
    QImage picture() const { return canvas()->grab().toImage(); }

    /// The box around all the canvas's pixels of one colour.
    QRect boxOf(const QColor& color, const QRect& within = {}) const
    {
        const QImage image = picture();
        const QRect area = within.isNull() ? image.rect() : within & image.rect();
        QRect box;
        for (int y = area.top(); y <= area.bottom(); ++y) {
            for (int x = area.left(); x <= area.right(); ++x) {
                if (image.pixel(x, y) == color.rgb())
                    box |= QRect(x, y, 1, 1);
            }
        }
        return box;
    }

    void press(Qt::Key key, int times = 1, Qt::KeyboardModifiers modifiers = {})
    {
        for (int i = 0; i < times; ++i)
            QTest::keyClick(canvas(), key, modifiers);
        settle();
    }

    void click(QPoint at)
    {
        QTest::mouseClick(canvas(), Qt::LeftButton, {}, at);
        settle();
    }

    /// Returns the read-out.
    QString hover(QPoint at)
    {
        QMouseEvent move(QEvent::MouseMove, at, canvas()->mapToGlobal(at), Qt::NoButton, {}, {});
        QApplication::sendEvent(canvas(), &move);
        settle();
        return readOut();
    }

    void drag(QPoint from, QPoint to)
    {
        QTest::mousePress(canvas(), Qt::LeftButton, {}, from);
        QTest::mouseMove(canvas(), to);
        QTest::mouseRelease(canvas(), Qt::LeftButton, {}, to);
        settle();
    }

    void wheel(QPoint at, int notches)
    {
        QWheelEvent event(at, canvas()->mapToGlobal(at), {}, {0, 120 * notches}, {}, {}, Qt::NoScrollPhase, false);
        QApplication::sendEvent(canvas(), &event);
        settle();
    }

    /// Types over a field's text, and presses Return.
    void fill(const QString& name, const QString& text)
    {
        auto* field = control<QWidget>(name);
        QTest::keySequence(field, QKeySequence::SelectAll);
        QTest::keyClick(field, Qt::Key_Delete);
        QTest::keyClicks(field, text);
        QTest::keyClick(field, Qt::Key_Return);
        settle();
    }

    void choose(const QString& name, const QString& item)
    {
        auto* box = control<QComboBox>(name);
        QVERIFY2(box->isVisible() && box->findText(item) >= 0, qPrintable(item));
        while (box->currentText() != item)
            QTest::keyClick(box, box->findText(item) > box->currentIndex() ? Qt::Key_Down : Qt::Key_Up);
        settle();
    }

    void push(const QString& name)
    {
        QTest::mouseClick(control<QAbstractButton>(name), Qt::LeftButton);
        settle();
    }

    template<typename Widget>
    Widget* control(const QString& name) const
    {
        for (Widget* widget : view.template findChildren<Widget*>()) {
            if (widget->accessibleName() == name)
                return widget;
        }
        qFatal("There is no widget named %s", qPrintable(name));
    }

    View view;
    std::optional<Position> picked;

private:
    Workbench& m_kiln;
};

} // namespace kiln::test
