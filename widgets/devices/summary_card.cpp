#include "widgets/devices/summary_card.h"

#include "core/model/device_digest.h"
#include "core/model/text.h"
#include "widgets/common/labels.h"
#include "widgets/common/layouts.h"

#include <QGridLayout>

namespace kiln {

SummaryCard::SummaryCard()
    : m_title(new ElidedLabel)
    , m_subtitle(new ElidedLabel(Tone::Muted))
    , m_facts(new QWidget)
{
    setSurface(this, Surface::Card);
    QFont strong = font();
    strong.setBold(true);
    auto* grid = new QGridLayout(m_facts);
    grid->setContentsMargins(0, 6, 0, 0);
    grid->setVerticalSpacing(2);
    constexpr int rows = 4;
    for (int number = 0; const KeyFact& fact : keyFactsOf({})) {
        auto* label = new QLabel(qt(fact.label));
        setTone(label, Tone::Muted);
        ElidedLabel* value = m_values.emplace_back(new ElidedLabel);
        value->setFont(strong);
        value->setAccessibleName(label->text());
        const int column = number / rows * 2;
        grid->addWidget(label, number % rows, column);
        grid->addWidget(value, number++ % rows, column + 1);
        grid->setColumnStretch(column + 1, 1);
    }
    strong.setPointSizeF(strong.pointSizeF() * 1.3);
    m_title->setFont(strong);
    makeColumn(this, {m_title, m_subtitle, m_facts}, styleMargins, 2);
}

void SummaryCard::display(const DeviceInfo& device)
{
    m_title->setText(qt(device.fullName()));
    const std::vector<std::string> version = split(device.text("CL_DEVICE_VERSION"), ' ');
    m_subtitle->setText(qt(fmt::format("{} · {} · OpenCL {} · {}, driver {}", device.id, deviceTypeName(device.type),
                                       version.size() > 1 ? version[1] : "?", device.platform, device.driverVersion)));
    for (auto value = m_values.begin(); const KeyFact& fact : keyFactsOf(device))
        (*value++)->setText(qt(fact.text));
    m_facts->show();
}

void SummaryCard::display(const PlatformInfo& platform)
{
    m_title->setText(qt(platform.name));
    m_subtitle->setText(qt(platform.library));
    m_facts->hide();
}

} // namespace kiln
