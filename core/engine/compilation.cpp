#include "core/engine/compilation.h"

#include "core/engine/joined_link.h"
#include "core/engine/link_failure.h"
#include "core/engine/staging.h"
#include "core/model/line_directives.h"
#include "core/model/text.h"
#include "core/opencl/quirks.h"

namespace kiln {
namespace {

constexpr std::string_view argumentInfoOption = "-cl-kernel-arg-info";
constexpr std::string_view oclgrindRepairs =
#include "oclgrind_repairs.cl.inc"
    ;

std::size_t hashOf(const ProgramSource& source)
{
    const std::hash<std::string> hash;
    std::size_t total = hash(source.prelude);
    for (const SourceFile& file : source.files)
        total = total * 31 + hash(file.text);
    return total;
}

class Compiler
{
public:
    Compiler(const cl::Context& context, bool wantsArgumentInfo)
        : m_context(context)
        , m_platform(context.device().platformName())
        , m_argumentInfo(wantsArgumentInfo ? argumentInfoOption : "")
    {
    }

    Compilation run(const BuildUnits& units)
    {
        const auto step = units.size() == 1 ? &cl::Program::build : &cl::Program::compile;
        std::vector<cl::Program> objects;
        for (const BuildUnit& unit : units) {
            if (!objects.emplace_back(translate(unit, step)).succeeded())
                return {std::nullopt, std::move(m_logs)};
        }
        if (units.size() == 1)
            return {std::move(objects.front()), std::move(m_logs)};

        cl::Program linked = cl::Program::link(m_context, objects, linkOptions(units.front()));
        m_logs.push_back(linked.log());
        return {linked.succeeded() ? std::optional(std::move(linked)) : std::nullopt, std::move(m_logs)};
    }

private:
    using BuildStep = void (cl::Program::*)(const std::string&);

    struct Translated
    {
        cl::Program program;
        std::string log;
    };

    cl::Program translate(const BuildUnit& unit, BuildStep step)
    {
        const std::string options =
            fmt::format("{} {} {} {}", fmt::join(unit.source.options, " "), m_argumentInfo,
                        cl::quirks::figuresOption(m_platform), cl::quirks::optimizationOption(m_platform));
        if (unit.form != BuildUnit::Form::Source) {
            cl::Program program = unit.form == BuildUnit::Form::Spirv ? cl::Program::fromSpirv(m_context, unit.code)
                                                                      : cl::Program::fromBinary(m_context, unit.code);
            (program.*step)(std::string(trimmed(options)));
            m_logs.push_back(program.log());
            return program;
        }
        // Without its #line directives, a source gets messages about the user's own files. The source as written is
        // built too where the directives may matter: for __LINE__, or where a marker hides a system header's errors.
        const std::optional<ProgramSource> plain = withoutLineDirectives(unit.source);
        Translated result = translateSource(plain ? *plain : unit.source, step, options);
        if (plain && (!result.program.succeeded() || readsItsOwnPlace(unit.source))) {
            Translated written = translateSource(unit.source, step, options);
            if (written.program.succeeded() != result.program.succeeded())
                result.log = std::move(written.log);
            result.program = std::move(written.program);
        }
        m_logs.push_back(std::move(result.log));
        return std::move(result.program);
    }

    Translated translateSource(const ProgramSource& source, BuildStep step, std::string_view options) const
    {
        const Staging staging(source, cl::quirks::hasWrongBuiltins(m_platform) ? oclgrindRepairs : "");
        cl::Program program = cl::Program::fromSource(m_context, staging.source());
        (program.*step)(fmt::format("{} {} {}", staging.options(), cl::quirks::cacheBreakingOption(hashOf(source)),
                                    trimmed(options)));
        std::string log = staging.restorePaths(program.log());
        return {std::move(program), std::move(log)};
    }

    std::string linkOptions(const BuildUnit& unit) const
    {
        std::string options(cl::quirks::figuresOption(m_platform));
        if (cl::quirks::linkNeedsArgumentInfoOption(m_platform))
            options.append(" ").append(m_argumentInfo);
        for (const std::string& option : unit.source.options) {
            if (cl::quirks::isAssemblerOption(option))
                options.append(" ").append(option);
        }
        return std::string(trimmed(options));
    }

    const cl::Context& m_context;
    std::string m_platform;
    std::string_view m_argumentInfo;
    std::vector<std::string> m_logs;
};

} // namespace

Compilation compile(const cl::Context& context, const BuildUnits& units)
{
    if (units.empty())
        refuse("There is nothing to build.");
    if (const cl::Device& device = context.device();
        units.size() > 1 && cl::quirks::cannotLink(device.platformName(), device.info<std::string>(CL_DRIVER_VERSION)))
        return buildJoined(context, units);
    Compilation result = Compiler(context, true).run(units);
    const auto failedToLink = [&] { return !result.program && result.logs.size() > units.size(); };
    if ((!result.program && cl::quirks::failedOverArgumentInfo(result.logs.back()))
        || (failedToLink() && cl::quirks::linkMayFailOverArgumentInfo(context.device().platformName())))
        result = Compiler(context, false).run(units);
    if (failedToLink() && cl::quirks::failedOverSpirvVersions(result.logs.back()))
        return buildJoined(context, units);
    if (failedToLink() && trimmed(result.logs.back()).empty())
        result.logs.back() = explainLinkFailure(context, units);
    return result;
}

} // namespace kiln
