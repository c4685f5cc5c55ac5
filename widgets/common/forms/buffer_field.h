#pragma once

#include "core/model/signature.h"
#include "core/model/workspace.h"
#include "widgets/common/controllers.h"

#include <QWidget>

class QComboBox;

namespace kiln {

struct Scope;

/// "float[512, 512]", or the name of the file that tells; empty for null.
QString summaryOf(const BufferSpec* buffer, const Scope& scope);

/// The buffer or image that an argument of the current launch is given, and the ways to make or edit one.
class BufferField : public QWidget
{
    Q_OBJECT

public:
    using Context = Controllers<Document, DeviceList, InspectionController, RunController, Navigation>;

    /// The kernel must outlive it.
    BufferField(const Context& context, const KernelInfo& kernel, std::size_t position);

    QComboBox* chooser() const { return m_chooser; }
    /// Returns the buffer that the value names, or null.
    const BufferSpec* display(const Value* value);

signals:
    void failed(const QString& message);

private:
    void choose(int index);

    Context m_context;
    const KernelInfo& m_kernel;
    std::size_t m_position;
    QComboBox* m_chooser;
    QWidget* m_edit;
    int m_buffers = 0; ///< how many of the choices are buffers
    int m_shown = -1;
};

} // namespace kiln
