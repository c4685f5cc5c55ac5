#include "core/building/source_reader.h"

#include "core/model/text.h"
#include "core/os/process.h"

namespace kiln {
namespace {

constexpr ipc::Seconds readTimeout{10};

bool agree(const Parameter& built, const Parameter& read)
{
    if (read.kind == Parameter::Kind::Unknown)
        return false;
    if (built.kind == Parameter::Kind::Unknown || read.kind == Parameter::Kind::Sampler)
        return true; // to a driver, a typedef of sampler_t is just a value
    return built.kind == read.kind && built.space == read.space
        && (built.type.isOpaque() || sameLayout(built.type, read.type));
}

} // namespace

SourceReader::SourceReader()
    : m_process({os::helperPath("kiln-lang")})
    , m_translator({os::helperPath("kiln-instrumenter")})
{
}

SourceReader::Answer SourceReader::read(const std::string& name, const ProgramSource& source, const Dialect& dialect,
                                        const std::stop_token& stop)
{
    if (const auto known = m_known.find(name);
        known != m_known.end() && known->second.source == source && known->second.dialect == dialect)
        return known->second.answer;

    Answer answer;
    const Outcome outcome = attempt([&] {
        answer.reading = m_process.ask(ipc::ReadSource{source, dialect}, {stop, readTimeout});
    });
    if (outcome.status == Status::Stopped)
        throw Error(outcome);
    answer.failure = outcome.message;
    m_known[name] = {source, dialect, answer};
    return answer;
}

std::optional<FeatureUses> SourceReader::findFeatures(const std::string& name, const ProgramSource& source,
                                                      const Dialect& dialect, const std::stop_token& stop)
{
    if (!read(name, source, dialect, stop).failure.empty())
        return {};
    std::optional<FeatureUses>& features = m_known.at(name).features;
    if (!features) {
        const Outcome outcome = attempt([&] {
            features = m_process.ask(ipc::FindFeatures{source, dialect}, {stop, readTimeout});
        });
        if (outcome.status == Status::Stopped)
            throw Error(outcome);
    }
    return features;
}

const Translation& SourceReader::translate(const std::string& name, const ProgramSource& source, const Dialect& dialect,
                                           const std::stop_token& stop)
{
    Translated& known = m_translated[name];
    if (known.source == source && known.dialect == dialect)
        return known.translation;
    Outcome outcome = attempt([&] {
        known.translation = m_translator.ask(ipc::TranslateCuda{source, dialect}, {stop, 3 * readTimeout});
    });
    if (outcome.status == Status::Crashed || outcome.status == Status::Timeout)
        outcome.message = fmt::format("Clang could not translate the CUDA source ({}).", outcome.message);
    if (!outcome.ok())
        throw Error(outcome);
    known.source = source;
    known.dialect = dialect;
    return known.translation;
}

std::vector<KernelInfo> mergeKernels(std::vector<KernelInfo> built, const std::vector<KernelInfo>& read)
{
    for (KernelInfo& kernel : built) {
        const KernelInfo* source = findNamed(read, kernel.name);
        if (!source || source->parameters.size() != kernel.parameters.size())
            continue;
        for (std::size_t i = 0; i < kernel.parameters.size(); ++i) {
            if (agree(kernel.parameters[i], source->parameters[i]))
                kernel.parameters[i] = source->parameters[i];
        }
        kernel.usage = source->usage;
        if (kernel.resources && kernel.resources->omitsLocalVariables)
            kernel.resources->localBytes = source->usage.localBytes;
        kernel.file = source->file;
        kernel.line = source->line;
    }
    // Drivers list kernels in any order, but users expect the order of the source.
    std::ranges::stable_sort(
        built, {}, [&](const KernelInfo& kernel) { return std::ranges::find(read, kernel.name, &KernelInfo::name); });
    return built;
}

} // namespace kiln
