#pragma once

#include "core/session/delay.h"
#include "widgets/buffers/view/buffer_view.h"
#include "widgets/common/controllers.h"
#include "widgets/common/gestures.h"

class QBoxLayout;

namespace kiln {

class Caption;
class HintStack;
class Questions;

/// What the image, the plot and the histogram share: a row of controls and a caption over a canvas, and a refresh that
/// follows every change and every answer while the view is visible.
class ChartView : public BufferView
{
    Q_OBJECT

public:
    using Context = Controllers<Document, InspectionController, RunController, DataController, Navigation>;

    void setData(const ViewedData& data) final;

    /// Whether all the answers that the view asked for have arrived and are drawn.
    bool isSettled() const;

protected:
    ChartView(const Context& context, QWidget* canvas);

    /// Called when there is new data, with at least one number.
    virtual void adopt(const ViewedData& old) = 0;
    /// Asks questions() for everything that the view needs, and draws the answers that have arrived.
    virtual void refresh() = 0;
    virtual void fit() = 0;

    /// Refreshes soon, and no more often than the screen does.
    void schedule();
    /// Fills the row of controls, and ends it with the "Show all" button.
    void setControls(std::initializer_list<QWidget*> controls);

    const Context& context() const { return m_context; }
    const ViewedData& viewed() const { return m_data; }
    bool hasNumbers() const { return m_hasNumbers; }
    Questions& questions() const { return *m_questions; }
    Caption& caption() const { return *m_caption; }
    Gestures& gestures() { return m_gestures; }
    const Gestures& gestures() const { return m_gestures; }

    void showEvent(QShowEvent* event) override;
    void hideEvent(QHideEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;

private:
    void runRound();

    Context m_context;
    ViewedData m_data;
    bool m_hasNumbers = false;
    QWidget* m_canvas;
    Questions* m_questions;
    Caption* m_caption;
    Gestures m_gestures;
    HintStack* m_stack;
    QBoxLayout* m_head;
    QBoxLayout* m_row;
    Delay m_delay;
    QTimer m_progressClock;
};

} // namespace kiln
