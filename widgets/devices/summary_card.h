#pragma once

#include "core/model/device.h"

#include <QFrame>

namespace kiln {

class ElidedLabel;

/// A device's name and key facts, or a platform's name alone.
class SummaryCard : public QFrame
{
public:
    SummaryCard();

    void display(const DeviceInfo& device);
    void display(const PlatformInfo& platform);

private:
    ElidedLabel *m_title, *m_subtitle;
    QWidget* m_facts;
    std::vector<ElidedLabel*> m_values;
};

} // namespace kiln
