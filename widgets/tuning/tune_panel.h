#pragma once

#include "core/model/tuning.h"
#include "core/session/delay.h"
#include "widgets/common/controllers.h"

#include <QWidget>

class QMenu;
class QTabWidget;
class QToolBar;

namespace kiln {

class GroupTable;
class HeatMap;
class Message;
class SearchForm;
class SeriesPlot;
class SweepView;
class VariantTable;

/// The space to search on the left, and on the right what the search has found.
class TunePanel : public QWidget
{
    Q_OBJECT

public:
    using Context = Controllers<Document, DeviceList, TuningController, Navigation>;

    explicit TunePanel(const Context& context);

    void addActionsTo(QMenu& menu, QToolBar& toolBar);

protected:
    void showEvent(QShowEvent* event) override;

private:
    void makeActions();
    /// Makes the views, unless they exist already.
    void makeViews();
    QWidget* makeResults();
    void start(bool isLocal, bool restarts = false);
    /// Returns the selected variant, or else the best. It is null if that is incorrect, or if several are selected.
    const VariantResult* candidate() const;
    void apply();
    void askFile();
    void enable();
    void refresh();
    void showSummary();
    void showProgress(const Search& search);

    Context m_context;
    QAction *m_tune = nullptr, *m_local = nullptr, *m_afresh = nullptr, *m_sweep = nullptr, *m_apply = nullptr,
            *m_export = nullptr;
    // These are null until the panel is shown or one of its actions is used.
    SearchForm* m_form = nullptr;
    Message *m_summary = nullptr, *m_details = nullptr;
    QTabWidget* m_tabs = nullptr;
    VariantTable* m_table = nullptr;
    SeriesPlot* m_progress = nullptr;
    HeatMap* m_heatMap = nullptr;
    GroupTable* m_effects = nullptr;
    SweepView* m_sweepView = nullptr;
    Delay m_pace{200}; ///< results can come faster than they are worth drawing
};

} // namespace kiln
