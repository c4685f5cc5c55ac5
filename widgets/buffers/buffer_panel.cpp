#include "widgets/buffers/buffer_panel.h"

#include "core/model/text.h"
#include "core/model/workspace_text.h"
#include "core/session/live/session.h"
#include "widgets/buffers/buffer_model.h"
#include "widgets/buffers/buffer_table.h"
#include "widgets/common/labels.h"

#include <QBoxLayout>
#include <QLineEdit>
#include <QTabBar>

namespace kiln {
namespace {

/// The buffer that the user chose, else the last one checked, else the last output.
int bufferToShow(const RunResult& result, const std::string& chosen)
{
    const auto rank = [&](const BufferResult& buffer) {
        const bool isChecked = !result.checks.empty() && buffer.layout.name == result.checks.back().buffer;
        return std::tuple(buffer.layout.name == chosen, isChecked, buffer.isOutput, &buffer);
    };
    return static_cast<int>(std::ranges::max_element(result.buffers, {}, rank) - result.buffers.begin());
}

/// From a flat index, or one for each axis.
std::uint64_t parseIndex(const std::string& text, const Shape& shape)
{
    const std::vector<Formula> parts = splitFormulas(text);
    const Shape axes = parts.size() == 1 ? Shape{elementCount(shape)} : shape;
    if (parts.size() != axes.size())
        refuse("Give one index, or one for each of the {} axes.", shape.size());
    std::uint64_t element = 0;
    for (std::size_t i = 0; i < axes.size(); ++i) {
        const std::uint64_t index = evaluate(parts[i], {}).toSize();
        if (index >= axes[i])
            refuse("{} is past the end: there are {}.", index, formatCount(axes[i]));
        element = element * axes[i] + index;
    }
    return element;
}

} // namespace

BufferPanel::BufferPanel(Session& session, QWidget* parent)
    : QWidget(parent)
    , m_session(session)
    , m_tabs(new QTabBar)
    , m_description(new ElidedLabel(Tone::Muted))
    , m_index(new QLineEdit)
    , m_model(new BufferModel(session, this))
    , m_table(new BufferTable(*m_model))
{
    m_tabs->setAccessibleName(tr("Buffers"));
    m_tabs->setExpanding(false);
    m_description->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
    m_index->setPlaceholderText(tr("Go to index"));
    m_index->setAccessibleName(tr("Go to index"));
    m_index->setToolTip(tr("A flat index, or one for each axis, slowest first: 12, 40"));
    m_index->setFixedWidth(fontMetrics().averageCharWidth() * 15);

    auto* head = new QHBoxLayout;
    head->setContentsMargins(0, 1, 6, 1);
    head->setSpacing(8);
    head->addWidget(m_tabs);
    head->addWidget(m_description, 1);
    head->addWidget(m_index);
    auto* content = new QWidget;
    auto* contentLayout = new QVBoxLayout(content);
    contentLayout->setContentsMargins({});
    contentLayout->setSpacing(0);
    contentLayout->addLayout(head);
    contentLayout->addWidget(m_table, 1);
    m_stack = new HintStack(content);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->addWidget(m_stack);

    connect(m_tabs, &QTabBar::currentChanged, this, [this] {
        showBuffer();
        m_chosen = m_model->shape().layout().name;
    });
    connect(m_index, &QLineEdit::returnPressed, this, &BufferPanel::goToTyped);
    connect(m_model, &BufferModel::readFailed, this, [this](const QString& message) {
        m_description->setText(message);
        setTone(m_description, Tone::Warning);
    });
    connect(&session, &Session::lastRunChanged, this, &BufferPanel::takeRun);
    connect(&session, &Session::inspected, this, &BufferPanel::describeBuffer);
    connect(&session, &Session::finished, this, &BufferPanel::describeBuffer);
    connect(&session.document(), &Document::opened, this, [this] { m_chosen.clear(); });
    connect(&session, &Session::bufferRequested, this, [this](const std::string& name) {
        m_chosen = name;
        takeRun();
    });
    takeRun();
}

void BufferPanel::takeRun()
{
    const FinishedRun* run = m_session.lastRun().get();
    const QSignalBlocker quiet(m_tabs);
    if (!run || run->result.buffers.empty())
        return m_stack->setHint(run ? tr("The run had no buffers.")
                                    : tr("After a run (F5), the buffers' contents appear here."));
    QStringList names;
    for (const BufferResult& buffer : run->result.buffers)
        names << withoutMnemonics(qt(buffer.layout.name));
    if (std::exchange(m_names, names) != names) {
        while (m_tabs->count() > 0)
            m_tabs->removeTab(0);
        for (const QString& name : names)
            m_tabs->addTab(name);
    }
    m_tabs->setCurrentIndex(bufferToShow(run->result, m_chosen));
    m_stack->setHint({});
    showBuffer();
}

void BufferPanel::showBuffer()
{
    m_model->setBuffer(m_session.lastRun()->result.buffers.at(static_cast<std::size_t>(m_tabs->currentIndex())));
    describeBuffer();
}

void BufferPanel::describeBuffer()
{
    const BufferLayout& layout = m_model->shape().layout();
    const bool isEarlier = m_session.isLastRunEarlier();
    m_description->setText(
        (isEarlier ? tr("From an earlier run · ") : QString())
        + qt(fmt::format("{} · {} · {}", layout.type.name, formatShape(layout.shape), formatBytes(layout.bytes()))));
    setTone(m_description, isEarlier ? Tone::Warning : Tone::Muted);
}

void BufferPanel::goToTyped()
{
    describeBuffer();
    const Outcome outcome =
        attempt([&] { m_table->goTo(parseIndex(m_index->text().toStdString(), m_model->shape().layout().shape)); });
    if (!outcome.ok()) {
        m_description->setText(qt(outcome.message));
        setTone(m_description, Tone::Error);
    }
}

} // namespace kiln
