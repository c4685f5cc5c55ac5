#include "widgets/output/output_panel.h"

#include "core/session/run_controller.h"
#include "widgets/common/labels.h"
#include "widgets/common/layouts.h"
#include "widgets/common/text_view.h"

namespace kiln {

OutputPanel::OutputPanel(const Context& context)
    : m_stack(new HintStack)
{
    makeColumn(this, {m_stack});

    connect(&m_delay, &QTimer::timeout, this, &OutputPanel::flush);
    const auto outdate = [this] {
        m_pending.clear();
        m_delay.stop();
        m_isOutdated = true;
    };
    connect(&context.document, &Document::opened, this, [=, this] {
        outdate();
        flush();
    });
    connect(&context.runs, &RunController::started, this, outdate);
    connect(&context.runs, &RunController::printed, this, [this](const QByteArray& bytes) {
        m_pending.append(bytes.constData(), static_cast<std::size_t>(bytes.size()));
        if (!m_delay.isActive())
            m_delay.start();
    });
    connect(&context.runs, &RunController::finished, this, [this, context](Goal goal) {
        const Status status = context.runs.report() ? context.runs.report()->outcome.status : Status::Invalid;
        if (goal == Goal::Run && status != Status::BuildError && status != Status::Invalid)
            flush();
    });
    flush();
}

void OutputPanel::flush()
{
    if (!m_text && !m_pending.empty()) {
        m_stack->setContent(m_text = new TextView);
        m_text->setAccessibleName(tr("Kernel output"));
    }
    if (std::exchange(m_isOutdated, false) && m_text)
        m_text->setBytes({});
    if (!m_pending.empty())
        m_text->appendBytes(std::exchange(m_pending, {}));
    const bool hasOutput = m_text && m_text->length() > 0;
    m_stack->setHint(hasOutput ? QString() : tr("What kernels write with printf appears here."));
    emit hasOutputChanged(hasOutput);
}

} // namespace kiln
