// Builds an edited kernel, and makes sure that it takes the arguments that the application gives its own.

#include "app/recorder/replacements.h"

#include <array>
#include <optional>

namespace kiln::recorder {
namespace {

constexpr const char* argumentInfo = " -cl-kernel-arg-info";

/// Builds programs for the context and the devices of one of the application's.
class Builder
{
public:
    Builder(const Driver& driver, cl_program model)
        : m_driver(driver)
        , m_context(ask<cl_context>(driver.clGetProgramInfo, model, CL_PROGRAM_CONTEXT))
        , m_devices(ask<std::vector<cl_device_id>>(driver.clGetProgramInfo, model, CL_PROGRAM_DEVICES))
    {
    }

    struct Built
    {
        cl_program program = nullptr; ///< null if it does not build
        std::string log;
    };

    /// Builds each source once for each context and set of options, with its kernels' argument info.
    Built build(const std::string& code, const std::string& options) const
    {
        static auto* const all = new std::map<std::tuple<cl_context, std::string, std::string>, Built>;
        const std::tuple key(m_context, code, options);
        if (const Locked process; all->contains(key))
            return all->at(key);
        const char* text = code.c_str();
        Built built{m_driver.clCreateProgramWithSource(m_context, 1, &text, nullptr, nullptr), {}};
        if (m_driver.clBuildProgram(built.program, m_devices.size(), m_devices.data(), (options + argumentInfo).c_str(),
                                    nullptr, nullptr)
            != CL_SUCCESS)
            built = {nullptr,
                     ask<std::string>(m_driver.clGetProgramBuildInfo, built.program, device(), CL_PROGRAM_BUILD_LOG)};
        const Locked process;
        return (*all)[key] = built;
    }

    using OwnedKernel = std::unique_ptr<_cl_kernel, decltype(Driver::clReleaseKernel)>;

    /// Null if the source does not build, or has no such kernel.
    OwnedKernel kernel(const std::string& code, const std::string& options, const std::string& name) const
    {
        cl_program program = build(code, options).program;
        return {program ? m_driver.clCreateKernel(program, name.c_str(), nullptr) : nullptr, m_driver.clReleaseKernel};
    }

    /// A kernel of a program that is compiled in parts and linked, with its argument info. Null if that fails.
    OwnedKernel linkedKernel(const Program& units, const std::string& name) const
    {
        using OwnedProgram = std::unique_ptr<_cl_program, decltype(Driver::clReleaseProgram)>;
        std::vector<OwnedProgram> owned;
        std::vector<cl_program> parts;
        for (const Unit& unit : units) {
            const char* text = unit.code.c_str();
            parts.push_back(m_driver.clCreateProgramWithSource(m_context, 1, &text, nullptr, nullptr));
            owned.emplace_back(parts.back(), m_driver.clReleaseProgram);
            if (unit.form != "source"
                || m_driver.clCompileProgram(parts.back(), m_devices.size(), m_devices.data(),
                                             (unit.options + argumentInfo).c_str(), 0, nullptr, nullptr, nullptr,
                                             nullptr)
                       != CL_SUCCESS)
                return {nullptr, m_driver.clReleaseKernel};
        }
        const OwnedProgram linked(m_driver.clLinkProgram(m_context, m_devices.size(), m_devices.data(), nullptr,
                                                         parts.size(), parts.data(), nullptr, nullptr, nullptr),
                                  m_driver.clReleaseProgram);
        return {linked ? m_driver.clCreateKernel(linked.get(), name.c_str(), nullptr) : nullptr,
                m_driver.clReleaseKernel};
    }

    using Layout = std::array<std::size_t, 3>;

    /// What a type's name stands for in a source: its size, and which built-in type it is, if any. A required
    /// work-group size brings those numbers out of the compiler without a launch.
    std::optional<Layout> layoutOf(const std::string& type, const Unit& unit) const
    {
        std::string which = "1";
        int number = 0;
        for (const char* scalar : {"char", "uchar", "short", "ushort", "int", "uint", "long", "ulong", "float"}) {
            for (const char* lanes : {"", "2", "3", "4", "8", "16"})
                which += " + " + std::to_string(++number) + " * __builtin_types_compatible_p(" + type + ", " + scalar
                       + lanes + ")";
        }
        const OwnedKernel probe = kernel(unit.code + "\n__kernel __attribute__((reqd_work_group_size(sizeof(" + type
                                             + "), " + which + ", 1))) void kiln_layout(void) {}\n",
                                         unit.options, "kiln_layout");
        if (!probe)
            return {};
        return ask<Layout>(m_driver.clGetKernelWorkGroupInfo, probe.get(), device(), CL_KERNEL_COMPILE_WORK_GROUP_SIZE);
    }

private:
    cl_device_id device() const { return m_devices.at(0); }

    const Driver& m_driver;
    cl_context m_context;
    std::vector<cl_device_id> m_devices;
};

struct Parameter
{
    bool isPointer() const { return type.ends_with('*'); }
    std::string elementType() const { return type.substr(0, type.find_last_not_of("* ") + 1); }

    /// False for a typedef's name or a struct's, which may mean another thing in another source.
    bool isBuiltIn() const
    {
        static constexpr std::array stems{"char",  "uchar", "short", "ushort", "int",  "uint",  "long",
                                          "ulong", "half",  "float", "double", "void", "image", "sampler_t"};
        return std::ranges::count(stems, type.substr(0, type.find_first_of("0123456789* "))) > 0;
    }

    std::string text() const
    {
        const char* prefix = access == CL_KERNEL_ARG_ACCESS_READ_ONLY  ? "read_only "
                           : access == CL_KERNEL_ARG_ACCESS_WRITE_ONLY ? "write_only "
                           : !isPointer()                              ? ""
                           : space == CL_KERNEL_ARG_ADDRESS_LOCAL      ? "local "
                           : space == CL_KERNEL_ARG_ADDRESS_CONSTANT   ? "constant "
                                                                       : "global ";
        return prefix + type;
    }

    std::string name, type;
    cl_kernel_arg_address_qualifier space = 0;
    cl_kernel_arg_access_qualifier access = 0;
};

/// Absent if the driver does not tell them.
std::optional<std::vector<Parameter>> parametersOf(const Driver& driver, cl_kernel kernel)
{
    if (!kernel || !driver.clGetKernelArgInfo)
        return {};
    std::vector<Parameter> all(ask<cl_uint>(driver.clGetKernelInfo, kernel, CL_KERNEL_NUM_ARGS));
    for (cl_uint i = 0; i < all.size(); ++i) {
        all[i].name = ask<std::string>(driver.clGetKernelArgInfo, kernel, i, CL_KERNEL_ARG_NAME);
        all[i].type = ask<std::string>(driver.clGetKernelArgInfo, kernel, i, CL_KERNEL_ARG_TYPE_NAME);
        all[i].space = ask<cl_uint>(driver.clGetKernelArgInfo, kernel, i, CL_KERNEL_ARG_ADDRESS_QUALIFIER);
        all[i].access = ask<cl_uint>(driver.clGetKernelArgInfo, kernel, i, CL_KERNEL_ARG_ACCESS_QUALIFIER);
        if (all[i].type.empty())
            return {};
    }
    return all;
}

/// Whether the application passes both in one way. A buffer may be `global` in one and `constant` in the other.
bool arePassedAlike(const Parameter& old, const Parameter& now)
{
    return old.isPointer() == now.isPointer()
        && (old.space == CL_KERNEL_ARG_ADDRESS_LOCAL) == (now.space == CL_KERNEL_ARG_ADDRESS_LOCAL)
        && (old.access == now.access || now.access == CL_KERNEL_ARG_ACCESS_READ_WRITE);
}

/// `source` is null if the application's is not known; then only the types' names can be compared.
bool haveOneType(const Builder& builder, const Parameter& old, const Unit* source, const Parameter& now,
                 const Unit& edited)
{
    if (source && !(old.isBuiltIn() && now.isBuiltIn())) {
        const auto before = builder.layoutOf(old.elementType(), *source);
        const auto after = builder.layoutOf(now.elementType(), edited);
        if (before && after)
            return before == after;
    }
    return old.elementType() == now.elementType();
}

} // namespace

cl_kernel makeReplacement(const Driver& driver, cl_kernel own, const Program* original, const std::string& name,
                          const Unit& edited)
{
    const auto decline = [&](const std::string& reason, const std::string& details = {}) -> cl_kernel {
        Locked()->note("The edited " + name + " " + reason + ", so the application's own ran." + details);
        return nullptr;
    };
    const Builder builder(driver, ask<cl_program>(driver.clGetKernelInfo, own, CL_KERNEL_PROGRAM));
    if (const Builder::Built built = builder.build(edited.code, edited.options); !built.program)
        return decline("does not build", "\n" + built.log);
    Builder::OwnedKernel kernel = builder.kernel(edited.code, edited.options, name);
    if (!kernel)
        return decline("is missing from its file");
    const auto oldCount = ask<cl_uint>(driver.clGetKernelInfo, own, CL_KERNEL_NUM_ARGS);
    const auto count = ask<cl_uint>(driver.clGetKernelInfo, kernel.get(), CL_KERNEL_NUM_ARGS);
    if (count != oldCount)
        return decline("has " + std::to_string(count) + (count == 1 ? " parameter" : " parameters") + " in place of "
                       + std::to_string(oldCount));

    const Unit* source =
        original && original->size() == 1 && original->front().form == "source" ? original->data() : nullptr;
    auto old = parametersOf(driver, own);
    if (!old && source)
        old = parametersOf(driver, builder.kernel(source->code, source->options, name).get());
    if (!old && original && original->size() > 1)
        old = parametersOf(driver, builder.linkedKernel(*original, name).get());
    const auto now = parametersOf(driver, kernel.get());
    if (!old || !now || old->size() != now->size()) {
        Locked()->note("The driver does not tell the types of the application's parameters of " + name
                       + ", so make sure that the edited one has the same.");
        return kernel.release();
    }
    for (std::size_t i = 0; i < now->size(); ++i) {
        const Parameter &before = (*old)[i], &after = (*now)[i];
        if (!arePassedAlike(before, after) || !haveOneType(builder, before, source, after, edited))
            return decline("takes " + after.name + " as " + after.text()
                           + (before.text() == after.text()
                                  ? ", and gives " + after.elementType() + " another meaning than the application does"
                                  : " where the application passes " + before.text()));
    }
    return kernel.release();
}

} // namespace kiln::recorder
