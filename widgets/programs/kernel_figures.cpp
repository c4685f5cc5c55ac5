#include "widgets/programs/kernel_figures.h"

#include "core/model/text.h"
#include "widgets/common/labels.h"

#include <QGridLayout>

namespace kiln {
namespace {

using Amount = std::optional<std::uint64_t>;

struct Figure
{
    const char* name;
    const char* meaning;
    Amount (*read)(const KernelResources&);
    std::string (*format)(std::uint64_t);
    Tone rise, fall;
};

template<auto Member>
Amount member(const KernelResources& resources)
{
    return resources.*Member;
}

/// Only a driver tells these.
template<auto Member>
Amount driversOwn(const KernelResources& resources)
{
    return resources.groupSize > 0 ? Amount(resources.*Member) : std::nullopt;
}

constexpr std::array<Figure, 9> figures{{
    {"Registers", "For each work-item", member<&KernelResources::registers>, formatCount, Tone::Warning, Tone::Good},
    {"Occupancy", "The waves that each SIMD can hold, of 8", member<&KernelResources::wavesPerSimd>, formatCount,
     Tone::Good, Tone::Warning},
    {"Stack", "For each work-item", member<&KernelResources::stackBytes>, formatBytes, Tone::Warning, Tone::Good},
    {"Spill stores", "Written to memory for lack of registers", member<&KernelResources::spillStoreBytes>, formatBytes,
     Tone::Warning, Tone::Good},
    {"Spill loads", "Read back from memory for lack of registers", member<&KernelResources::spillLoadBytes>,
     formatBytes, Tone::Warning, Tone::Good},
    {"Local", "Local memory for each work-group, without __local arguments", member<&KernelResources::localBytes>,
     formatBytes, Tone::Warning, Tone::Good},
    {"Private", "Private memory for each work-item, as the driver counts it. PoCL 3 says 1 KiB of every kernel.",
     driversOwn<&KernelResources::privateBytes>, formatBytes, Tone::Warning, Tone::Good},
    {"Group limit", "The largest work-group that the driver vouches for", driversOwn<&KernelResources::groupSize>,
     formatCount, Tone::Good, Tone::Warning},
    {"Multiple", "The preferred multiple of the work-group size", driversOwn<&KernelResources::groupMultiple>,
     formatCount, Tone::Plain, Tone::Plain},
}};

QLabel* changeLabel(const Figure& figure, std::uint64_t now, const Amount& before)
{
    auto* label = new ElidedLabel;
    label->setAccessibleName(QObject::tr("%1: change").arg(figure.name));
    if (before && *before != now) {
        const bool rose = now > *before;
        label->setText((rose ? "▲ " : "▼ ") + qt(figure.format(rose ? now - *before : *before - now)));
        setTone(label, rose ? figure.rise : figure.fall);
    }
    return label;
}

} // namespace

KernelFigures::KernelFigures()
    : m_grid(new QGridLayout(this))
{
    m_grid->setContentsMargins(8, 2, 4, 4);
    m_grid->setHorizontalSpacing(6);
    m_grid->setVerticalSpacing(1);
    m_grid->setColumnStretch(2, 1);
    m_grid->setColumnStretch(5, 1);
}

void KernelFigures::display(const KernelResources* now, const KernelResources* before)
{
    qDeleteAll(findChildren<QLabel*>());
    int shown = 0;
    for (const Figure& figure : figures) {
        const Amount value = now ? figure.read(*now) : std::nullopt;
        if (!value)
            continue;
        auto* name = new QLabel(figure.name);
        setTone(name, Tone::Muted);
        name->setToolTip(figure.meaning);
        auto* number = new QLabel(qt(figure.format(*value)));
        number->setAccessibleName(figure.name);
        const int row = shown / 2;
        const int column = shown++ % 2 * 3;
        m_grid->addWidget(name, row, column);
        m_grid->addWidget(number, row, column + 1, Qt::AlignRight);
        m_grid->addWidget(changeLabel(figure, *value, before ? figure.read(*before) : std::nullopt), row, column + 2);
    }
    // Left to the layout, they would appear a moment later, and the listing below would jump.
    for (QLabel* label : findChildren<QLabel*>())
        label->show();
}

} // namespace kiln
