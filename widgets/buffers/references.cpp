#include "widgets/buffers/references.h"

#include "core/model/error.h"
#include "core/model/params.h"
#include "core/model/text.h"
#include "widgets/common/labels.h"

namespace kiln {
namespace {

/// Comparisons are of stored numbers, so a perfect copy into another format would differ everywhere.
void checkScales(const BufferLayout& first, const BufferLayout& second)
{
    if (!first.image || !second.image)
        return;
    const double one = fullScale(first.image->format), other = fullScale(second.image->format);
    if (one != other)
        refuse("{} stores 1.0 as {}, and {} as {}. To compare them, give both one format; a float image takes a "
               "picture with the scale 1 / 255.",
               inQuotes(first.name), one, inQuotes(second.name), other);
}

} // namespace

std::vector<Reference> referencesFor(const RunResult& result, const BufferLayout& layout)
{
    std::vector<Reference> references;
    for (std::uint32_t i = 0; i < result.checks.size(); ++i) {
        if (result.checks[i].buffer == layout.name)
            references.push_back({Reference::Kind::Check, i});
    }
    for (const BufferResult& buffer : result.buffers) {
        if (buffer.layout.name == layout.name && buffer.otherDevice)
            references.push_back({.kind = Reference::Kind::OtherDevice, .tolerance = *buffer.otherDevice});
    }
    references.push_back({Reference::Kind::Initial});
    references.push_back({Reference::Kind::PreviousRun});
    for (const BufferResult& buffer : result.buffers) {
        const BufferLayout& other = buffer.layout;
        if (other.name != layout.name && other.count() == layout.count()
            && other.type.components.size() == layout.type.components.size())
            references.push_back({Reference::Kind::Buffer, 0, other.name});
    }
    return references;
}

Reference resolveReference(const RunResult& result, const BufferResult& buffer, const Reference& chosen)
{
    if (chosen.kind == Reference::Kind::PreviousRun && !buffer.hasPrevious)
        refuse("No previous run is kept to compare with. Run again (F5).");
    if (chosen.kind == Reference::Kind::OtherDevice && !buffer.otherDevice)
        refuse("These data are not of a comparison of devices in which this buffer differs.");
    if (chosen.kind == Reference::Kind::OtherDevice)
        return {.kind = chosen.kind, .tolerance = *buffer.otherDevice};
    const std::vector<Reference> offered = referencesFor(result, buffer.layout);
    for (const BufferResult& other : result.buffers) {
        if (chosen.kind == Reference::Kind::Buffer && other.layout.name == chosen.buffer)
            checkScales(buffer.layout, other.layout);
    }
    if (contains(offered, chosen))
        return chosen;
    if (chosen.kind == Reference::Kind::Buffer)
        refuse("There is no {} of this size to compare with.", inQuotes(chosen.buffer));
    if (offered.front().kind != Reference::Kind::Check)
        refuse("This run had no check of {}.", inQuotes(buffer.layout.name));
    return offered.front(); // the checks were reordered
}

QString menuTitleOf(const RunResult& result, const Reference& reference)
{
    switch (reference.kind) {
    case Reference::Kind::Initial: return QObject::tr("&Initial Contents");
    case Reference::Kind::PreviousRun: return QObject::tr("&Previous Run");
    case Reference::Kind::Buffer: return QObject::tr("Buffer %1").arg(withoutMnemonics(qt(reference.buffer)));
    case Reference::Kind::OtherDevice: return QObject::tr("&Other Device");
    case Reference::Kind::Check: break;
    }
    const std::string& buffer = result.checks.at(reference.check).buffer;
    return std::ranges::count(result.checks, buffer, &CheckResult::buffer) == 1
             ? QObject::tr("&Expected Values")
             : QObject::tr("&Expected Values of Check %1").arg(reference.check + 1);
}

QString phraseOf(const Reference& reference)
{
    switch (reference.kind) {
    case Reference::Kind::Initial: return QObject::tr("the initial contents");
    case Reference::Kind::PreviousRun: return QObject::tr("the previous run");
    case Reference::Kind::Check: return QObject::tr("the expected values");
    case Reference::Kind::OtherDevice: return QObject::tr("the other device");
    default: return qt(reference.buffer);
    }
}

Tolerance toleranceFor(const Workspace& workspace, const Reference& reference)
{
    if (reference.kind != Reference::Kind::Check)
        return reference.tolerance;
    const CheckSpec& check = workspace.checks.at(reference.check);
    const Scope params = resolveParams(workspace.params);
    const auto valueOf = [&](const Formula& formula) { return formula.empty() ? Number() : evaluate(formula, params); };
    return {valueOf(check.atol).real(), valueOf(check.rtol).real(), valueOf(check.ulp).toSize()};
}

} // namespace kiln
