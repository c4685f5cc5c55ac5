#include "widgets/profile/profile_lists.h"

#include "core/model/text.h"
#include "core/tools/profiling/line_figures.h"
#include "core/tools/profiling/profile_comparison.h"
#include "widgets/common/labels.h"
#include "widgets/common/panel_parts.h"
#include "widgets/common/style/theme.h"
#include "widgets/common/trees.h"

#include <QHeaderView>
#include <QRegularExpression>

namespace kiln {
namespace {

constexpr int sourceColumn = 1, firstFigureColumn = 2;

/// Gives the source the room that the figures leave, but never less than a line needs to be known again. In a narrow
/// list, the last figures are then reached by scrolling.
class SourceFitter : public QObject
{
public:
    explicit SourceFitter(QTreeWidget& tree)
        : QObject(&tree)
        , m_tree(tree)
    {
        tree.header()->setSectionResizeMode(sourceColumn, QHeaderView::Fixed);
        tree.viewport()->installEventFilter(this);
        connect(tree.header(), &QHeaderView::sectionResized, this, &SourceFitter::fit, Qt::QueuedConnection);
    }

    bool eventFilter(QObject*, QEvent* event) override
    {
        if (event->type() == QEvent::Resize)
            fit();
        return false;
    }

private:
    void fit()
    {
        constexpr int fewestCharacters = 40;
        const int width = m_tree.viewport()->width();
        const int left = width - (m_tree.header()->length() - m_tree.columnWidth(sourceColumn));
        const int least = std::min(fewestCharacters * QFontMetrics(codeFont()).horizontalAdvance('0'), width * 3 / 5);
        m_tree.setColumnWidth(sourceColumn, std::max(left, least));
    }

    QTreeWidget& m_tree;
};

ProfileRow* addProfileRow(QTreeWidgetItem* parent, const QStringList& cells, const CodeSite& site)
{
    auto* row = new ProfileRow;
    parent->addChild(row);
    setCells(row, cells);
    row->site = site;
    return row;
}

/// The line's costliest access among those that `isWanted` takes.
template<typename Test>
std::optional<AccessProfile> costliestAccess(const LineProfile& line, Test isWanted)
{
    const auto rank = [&](const AccessProfile& access) {
        return std::tuple(access.isSeen() && isWanted(access), access.cost - access.fewest, access.cost);
    };
    const auto best = std::ranges::max_element(line.accesses, {}, rank);
    return best != line.accesses.end() && std::get<0>(rank(*best)) ? std::optional(*best) : std::nullopt;
}

std::optional<AccessProfile> accessOf(const Advice& advice, const Profile& profile)
{
    const bool isOfBanks = advice.kind == Advice::Kind::BankConflict;
    for (const LineProfile& line : findNamed(profile.kernels, advice.kernel)->lines) {
        if (line.file == advice.site.file && line.line == advice.site.line
            && (isOfBanks || advice.kind == Advice::Kind::Uncoalesced))
            return costliestAccess(line, [&](const AccessProfile& access) {
                return access.source.site.action == advice.site.action && access.hasBanks == isOfBanks;
            });
    }
    return {};
}

void addAccesses(QTreeWidgetItem* parent, const LineProfile& line, const Architecture& architecture)
{
    for (const AccessProfile& access : line.accesses) {
        std::vector<std::string> parts{fmt::format("{} {}: {}", describeKind(access.source), access.source.site.action,
                                                   formatBytes(static_cast<std::uint64_t>(access.bytes))),
                                       describeCost(access, architecture), describeStrides(access)};
        std::erase(parts, "");
        ProfileRow* row = addProfileRow(parent, {qt(fmt::format("{}", fmt::join(parts, "; ")))}, access.source.site);
        row->setFirstColumnSpanned(true);
        row->setTextAlignment(0, Qt::AlignLeft | Qt::AlignVCenter);
        row->setForeground(0, colors().muted);
        row->isAccess = true;
        if (access.isSeen())
            row->access = access;
    }
}

} // namespace

QTreeWidget* makeAdviceList()
{
    QTreeWidget* tree = makeColumnTree(
        QObject::tr("Advice"), {QObject::tr("Gain"), QObject::tr("Cause"), QObject::tr("Evidence and change")}, "rls");
    tree->setRootIsDecorated(false);
    tree->headerItem()->setToolTip(0, QObject::tr("The share of all kernels' cost that the model expects to go"));
    wrapColumn(*tree, 2);
    return tree;
}

void showAdvice(QTreeWidget& tree, const Profile& profile, const Profile* baseline)
{
    tree.clear();
    QTreeWidgetItem* root = tree.invisibleRootItem();
    for (const Advice& advice : profile.advice) {
        const QString place = QString("%1:%2").arg(fileNameOf(advice.site.file)).arg(advice.site.line);
        const QString kernel = profile.kernels.size() > 1 ? QObject::tr("In %1: ").arg(qt(advice.kernel)) : QString();
        ProfileRow* row =
            addProfileRow(root,
                          {qt(formatShare(advice.gain)), qt(advice.title()) + QChar::LineSeparator + place,
                           kernel + qt(advice.message()).replace(QRegularExpression("`([^`]*)`"), "“\\1”")},
                          advice.site);
        row->access = accessOf(advice, profile);
    }
    if (profile.advice.empty())
        addCells(root, {{}, QObject::tr("None"), qt(profile.summary())});
    for (const Advice& advice : baseline ? curedAdvice(profile, *baseline) : std::vector<Advice>())
        addCells(root, {"✓", qt(advice.title()), QObject::tr("This is gone from %1.").arg(qt(advice.kernel))})
            ->setForeground(0, colors().good);
    for (const std::string& note : profile.notes)
        addCells(root, {{}, QObject::tr("Note"), qt(note)})->setForeground(2, colors().muted);
}

QTreeWidget* makeLineList()
{
    QStringList headings{QObject::tr("Line"), QObject::tr("Source")};
    headings.resize(firstFigureColumn + std::ssize(lineFigures()));
    QTreeWidget* tree = makeColumnTree(QObject::tr("Lines"), headings, "ls" + std::string(lineFigures().size(), 'r'));
    tree->header()->setMinimumSectionSize(48);
    tree->setIndentation(12);
    new SourceFitter(*tree);
    return tree;
}

void showLines(QTreeWidget& tree, const Profile& profile, const Profile* baseline)
{
    tree.clear();
    std::vector<bool> isUsed(lineFigures().size());
    std::pair<double, QTreeWidgetItem*> costliest{};
    for (const KernelProfile& kernel : profile.kernels) {
        const KernelProfile* before = baseline ? counterpartOf(kernel, profile, *baseline) : nullptr;
        QTreeWidgetItem* parent = tree.invisibleRootItem();
        if (profile.kernels.size() > 1) {
            parent = addHeading(parent, qt(kernel.name));
            parent->setExpanded(true);
        }
        for (const LineProfile& line : kernel.lines) {
            const LineProfile* old = before ? counterpartOf(line, kernel, *before) : nullptr;
            QStringList cells{(line.file == kernel.file ? "" : fileNameOf(line.file) + ":")
                                  + QString::number(line.line),
                              qt(line.text)};
            for (const LineFigure& figure : lineFigures()) {
                // A line's share changes whenever another line's cost does.
                const bool isCompared = old && &figure != lineFigures().data();
                const std::string change =
                    isCompared ? describeChange(figure.of(old->metrics), figure.of(line.metrics)) : "";
                cells << qt(figure.text(line.metrics) + (change.empty() ? "" : " (" + change + ")"));
                if (!cells.back().isEmpty())
                    isUsed[cells.size() - 1 - firstFigureColumn] = true;
            }
            ProfileRow* row = addProfileRow(parent, cells, {line.file, line.line});
            row->setFont(sourceColumn, codeFont());
            if (line.metrics[Metric::Executions] == 0)
                row->setForeground(sourceColumn, colors().muted);
            if (line.cost > costliest.first)
                costliest = {line.cost, row};
            row->access = costliestAccess(line, [](const AccessProfile&) { return true; });
            addAccesses(row, line, profile.architecture);
        }
    }
    for (int i = 0; i < std::ssize(lineFigures()); ++i) {
        const LineFigure& figure = lineFigures()[i];
        tree.headerItem()->setText(firstFigureColumn + i, qt(figure.title(profile.architecture)));
        tree.headerItem()->setToolTip(firstFigureColumn + i,
                                      qt(fmt::format("{}: {}", basisNames.at(static_cast<std::size_t>(figure.basis)),
                                                     lowerCase(figure.meaning))));
        tree.setColumnHidden(firstFigureColumn + i, !isUsed[i]);
    }
    tree.setCurrentItem(costliest.second);
}

} // namespace kiln
