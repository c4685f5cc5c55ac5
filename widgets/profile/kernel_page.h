#pragma once

#include "core/tools/profiling/profile.h"

#include <QWidget>

class QComboBox;
class QTreeWidget;

namespace kiln {

class ElidedLabel;

/// One kernel's figures, with the measured, the counted and the modelled side by side.
class KernelPage : public QWidget
{
    Q_OBJECT

public:
    KernelPage();

    /// Both must stay until the next call. Either may be null.
    void display(const Profile* profile, const Profile* baseline);

private:
    void refresh();

    const Profile *m_profile = nullptr, *m_baseline = nullptr;
    QComboBox* m_kernels;
    ElidedLabel* m_verdict;
    std::array<QTreeWidget*, basisNames.size()> m_tables{};
};

} // namespace kiln
