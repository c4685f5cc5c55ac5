#include "widgets/output/output_panel.h"

#include "core/session/live/session.h"
#include "widgets/common/labels.h"
#include "widgets/common/text_view.h"

#include <QBoxLayout>

namespace kiln {

OutputPanel::OutputPanel(Session& session, QWidget* parent)
    : QWidget(parent)
{
    auto* text = new TextView;
    text->setAccessibleName(tr("Kernel output"));
    auto* stack = new HintStack(text);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->addWidget(stack);

    const auto clear = [=, this] {
        text->setBytes({});
        stack->setHint(tr("What kernels write with printf appears here."));
        emit hasOutputChanged(false);
    };
    connect(&session.document(), &Document::opened, this, clear);
    connect(&session, &Session::started, this, [=](Goal goal) {
        if (goal == Goal::Run)
            clear();
    });
    connect(&session, &Session::printed, this, [=, this](const QByteArray& bytes) {
        if (text->length() == 0)
            emit hasOutputChanged(true);
        text->appendBytes({bytes.constData(), static_cast<std::size_t>(bytes.size())});
        stack->setHint({});
    });
    clear();
}

} // namespace kiln
