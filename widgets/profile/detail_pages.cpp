#include "widgets/profile/detail_pages.h"

#include "core/model/text.h"
#include "core/session/profile_controller.h"
#include "widgets/common/labels.h"
#include "widgets/common/layouts.h"
#include "widgets/common/panel_parts.h"
#include "widgets/common/roofline_view.h"
#include "widgets/profile/grid_map.h"

#include <QComboBox>
#include <QPushButton>

namespace kiln {
namespace {

/// A heat map of one of several things, from a run that starts when the page is in view.
class MapPage : public QWidget
{
protected:
    MapPage(const DetailContext& context, const QString& choiceName, const QString& mapName)
        : m_context(context)
        , m_choice(new QComboBox)
        , m_text(new ElidedLabel)
        , m_map(new GridMap(mapName))
        , m_stack(new HintStack(m_map))
    {
        m_choice->setAccessibleName(choiceName);
        m_choice->setSizeAdjustPolicy(QComboBox::AdjustToContents);
        makeColumn(this, {makeRow(nullptr, {m_choice, {m_text, 1}}, {8, 3, 6, 3}, 8), {m_stack, 1}});
        for (const auto signal : {&ProfileController::changed, &ProfileController::detailChanged})
            connect(&context.profiles, signal, this, &MapPage::follow);
        connect(&context.runs, &RunController::busyChanged, this, &MapPage::follow, Qt::QueuedConnection);
        connect(m_map, &GridMap::pointed, this, [this](std::optional<QPoint> cell, float value) {
            m_text->setText(cell ? describeCell(*cell, value) : m_summary);
        });
    }

    /// Shows the result, and returns whether there is one.
    virtual bool display() = 0;
    virtual const std::string& problem() const = 0;
    virtual void start() = 0;
    virtual QString describeCell(QPoint cell, float value) const = 0;

    void showEvent(QShowEvent*) override { follow(); }

    void follow()
    {
        if (!isVisible())
            return;
        m_summary.clear();
        const bool isShown = display(), isCurrent = m_context.profiles.isCurrent();
        m_text->setText(m_summary);
        m_stack->setHint(isShown              ? QString()
                         : !problem().empty() ? qt(problem())
                         : isCurrent          ? tr("Running the kernels once more…")
                                              : tr("Profile again (Ctrl+Shift+F5) to see this."));
        // Starting now would replace the user's own work.
        if (!isShown && problem().empty() && isCurrent && !m_context.runs.isBusy() && isInView(this))
            start();
    }

    const ProfileController::State& state() const { return m_context.profiles.state(); }

    DetailContext m_context;
    QComboBox* m_choice;
    ElidedLabel* m_text;
    GridMap* m_map;
    HintStack* m_stack;
    QString m_summary;
};

class TouchesPage : public MapPage
{
public:
    explicit TouchesPage(const DetailContext& context)
        : MapPage(context, tr("Buffer to map"), tr("Touches"))
    {
        connect(m_choice, &QComboBox::activated, this, &TouchesPage::start);
    }

private:
    bool display() override
    {
        const QString chosen = m_choice->currentText();
        QStringList names;
        std::ranges::transform(state().buffers, std::back_inserter(names), qt);
        setChoices(m_choice, names);
        m_choice->setCurrentText(chosen);
        const std::optional<TouchMap>& map = state().touches.value;
        if (map) {
            m_map->display(map->grid, true);
            m_summary = qt(describe(*map))
                      + (map->grid.rows > 1 ? " " + tr("A row has %1.").arg(qt(plural(map->width, "element"))) : "");
        }
        return map.has_value();
    }

    const std::string& problem() const override
    {
        static const std::string noBuffer = "The workspace has no buffer, and the pixels of images are not counted.";
        return state().buffers.empty() ? noBuffer : state().touches.problem;
    }

    void start() override { m_context.profiles.mapTouches(m_choice->currentText().toStdString()); }

    QString describeCell(QPoint cell, float value) const override
    {
        const TouchMap& map = state().touches.value.value();
        const QString element =
            QString("%1[%2]").arg(qt(map.buffer.name)).arg((cell.y() * map.width + cell.x()) * map.scale);
        return map.scale == 1
                 ? tr("%1: touched %2").arg(element, qt(plural(std::llround(value), "time")))
                 : tr("%1 × %1 elements from %2: touched %3 times on average").arg(map.scale).arg(element).arg(value);
    }
};

class GroupsPage : public MapPage
{
public:
    explicit GroupsPage(const DetailContext& context)
        : MapPage(context, tr("Kernel to show"), tr("Work-groups over time"))
    {
        connect(m_choice, &QComboBox::activated, this, &GroupsPage::follow);
        auto* axes = new ElidedLabel(Tone::Muted);
        axes->setText(
            tr("Each row is a compute unit, time runs to the right, and the colour is the groups under way."));
        axes->setContentsMargins(8, 2, 8, 2);
        layout()->addWidget(axes);
    }

private:
    const GroupTimeline& timeline() const { return state().timelines.value.value().at(m_choice->currentIndex()); }

    bool display() override
    {
        const auto& timelines = state().timelines.value;
        m_choice->setVisible(timelines && timelines->size() > 1);
        if (!timelines)
            return false;
        QStringList names;
        for (const GroupTimeline& each : *timelines)
            names << qt(each.kernel);
        setChoices(m_choice, names);
        m_map->display(timeline().grid, false);
        m_summary = qt(describe(timeline()));
        return true;
    }

    const std::string& problem() const override { return state().timelines.problem; }
    void start() override { m_context.profiles.timeGroups(); }

    QString describeCell(QPoint cell, float value) const override
    {
        return tr("Compute unit %1, after %2: %3 work-groups under way")
            .arg(cell.y())
            .arg(qt(formatDuration(timeline().span * cell.x() / timeline().grid.columns)))
            .arg(value, 0, 'g', 3);
    }
};

/// The kernels that have a place on a roofline.
std::vector<Timing> pointsOf(const Profile& profile)
{
    std::vector<Timing> points;
    for (const KernelProfile& kernel : profile.kernels) {
        const Metrics& metrics = kernel.metrics;
        if (metrics.distinctBytes() > 0 && metrics[Metric::FlopRate] > 0)
            points.push_back({.name = kernel.name,
                              .bytes = metrics.distinctBytes(),
                              .flops = metrics[Metric::Flops],
                              .time = {metrics[Metric::Time]}});
    }
    return points;
}

} // namespace

QWidget* makeRooflinePage(const DetailContext& context)
{
    auto* page = new QWidget;
    auto* view = new RooflineView;
    auto* stack = new HintStack(view);
    auto* measure = new QPushButton(QObject::tr("Measure Ceilings"));
    view->setToolTip(
        QObject::tr("From distinct bytes. A kernel whose data stay in the cache can lie above the slope."));
    makeColumn(page, {{stack, 1}, makeRow(nullptr, {{}, measure, {}})});
    QObject::connect(measure, &QPushButton::clicked, &context.profiles, &ProfileController::measureCeilings);
    const auto refresh = [=] {
        const std::optional<Profile>& profile = context.profiles.state().profile;
        const bool hasPeaks = profile && profile->peaks;
        std::vector<Timing> points = hasPeaks ? pointsOf(*profile) : std::vector<Timing>();
        measure->setVisible(!hasPeaks);
        stack->setHint(!hasPeaks ? QObject::tr("The roofline needs this device's ceilings, which take a few seconds to "
                                               "measure once.")
                       : points.empty() ? QObject::tr("No kernel has both FLOPs and global memory traffic. The Kernels "
                                                      "tab gives each one's share of the ceilings.")
                                        : QString());
        if (!points.empty())
            view->display(std::move(points), *profile->peaks);
    };
    QObject::connect(&context.profiles, &ProfileController::changed, page, refresh);
    refresh();
    return page;
}

QWidget* makeTouchesPage(const DetailContext& context)
{
    return new TouchesPage(context);
}

QWidget* makeGroupsPage(const DetailContext& context)
{
    return new GroupsPage(context);
}

} // namespace kiln
