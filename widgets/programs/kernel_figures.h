#pragma once

#include "core/model/signature.h"

#include <QWidget>

class QGridLayout;

namespace kiln {

/// The device resources that a kernel uses, each with its change since the previous build.
class KernelFigures : public QWidget
{
public:
    KernelFigures();

    /// Either may be null. A figure that the driver does not tell is left out.
    void display(const KernelResources* now, const KernelResources* before);

private:
    QGridLayout* m_grid;
};

} // namespace kiln
