#include "widgets/launch/steps/step_words.h"

#include "core/model/overloaded.h"

#include <QObject>

namespace kiln {

StepWords wordsFor(const Step& step)
{
    const auto tr = [](const char* text) { return QObject::tr(text); };
    const Overloaded words{
        [&](const LaunchSpec&) { return StepWords{tr("&Launch")}; },
        [&](const RepeatSpec&) {
            return StepWords{
                tr("Re&peat"),
                tr("Repeats the steps inside it. Their expressions can use the counter, which starts at 0.")};
        },
        [&](const SwapSpec&) {
            return StepWords{tr("&Swap Two Buffers"),
                             tr("The two buffers exchange names, for later steps and for checks. No data moves."),
                             true};
        },
        [&](const CopySpec&) {
            return StepWords{tr("&Copy a Buffer"), tr("Copies a buffer to another of the same size, on the device.")};
        },
        [&](const ResetSpec&) {
            return StepWords{tr("R&eset a Buffer"), tr("Writes the buffer's first contents again.")};
        },
        [&](const ReadSpec&) {
            return StepWords{tr("&Read a Buffer"), tr("Transfers the buffer to the host, to time it.")};
        },
        [&](const BarrierSpec&) {
            return StepWords{
                tr("&Barrier"),
                tr("Later steps on its queue wait for all that came before it there, or for what it waits for."), true};
        },
        [&](const MarkerSpec&) {
            return StepWords{
                tr("&Marker"),
                tr("Ends once all before it on its queue has, or what it waits for. Give it an id to wait for it.")};
        },
        [&](const SignalSpec&) {
            return StepWords{tr("Signal a &User Event"),
                             tr("The host completes this user event, which lets the steps that wait for it start.")};
        },
    };
    return std::visit(words, step.action);
}

} // namespace kiln
