// Keeps what each program is made from.

#include "app/recorder/programs.h"

#include "app/recorder/store.h"

#include <cstring>

namespace kiln::recorder {
namespace {

cl_program keepProgram(cl_program handle, Program program)
{
    if (handle)
        Locked()->programs[handle] = program.empty() ? nullptr : std::make_shared<Program>(std::move(program));
    return handle;
}

/// A program that was loaded from a binary keeps the options and the headers that its source was built with.
void noteBuild(Call& call, cl_program handle, const char* options,
               const std::map<std::string, std::string>& namedHeaders = {})
{
    call.isLogged = true;
    const std::shared_ptr<const Program> known = programOf(handle);
    if (!known)
        return;
    Program program = *known;
    Unit& unit = program.front();
    if (!unit.isRecalled) {
        std::error_code gone;
        unit.folder = std::filesystem::current_path(gone);
        unit.options = options ? options : "";
        unit.headers.clear();
        for (const auto& [name, text] : namedHeaders)
            unit.headers[(std::filesystem::path(unit.folder) / name).lexically_normal()] = text;
        if (unit.form == "source")
            addHeaders(unit);
    }
    // Two builds have one name if the second could have been left out.
    std::string identity = unit.code + unit.options + (unit.isRecalled ? "from a binary" : "");
    for (const auto& [path, text] : unit.headers)
        identity += text;
    for (cl_device_id device : ask<std::vector<cl_device_id>>(call.driver.clGetProgramInfo, handle, CL_PROGRAM_DEVICES))
        identity += std::to_string(reinterpret_cast<std::uintptr_t>(device));
    call.record.name = Locked()->nameOf(hashOf(identity).substr(0, 8)).number;
    keepProgram(handle, std::move(program));
}

void rememberSources(const Driver& driver, cl_program handle, const unsigned char* const* binaries)
{
    const std::shared_ptr<const Program> program = programOf(handle);
    if (!program || program->front().form == "binary")
        return;
    const auto sizes = ask<std::vector<std::size_t>>(driver.clGetProgramInfo, handle, CL_PROGRAM_BINARY_SIZES);
    for (std::size_t i = 0; i < sizes.size(); ++i) {
        if (binaries[i] && sizes[i] > 0)
            rememberSource({reinterpret_cast<const char*>(binaries[i]), sizes[i]}, *program);
    }
}

} // namespace

std::shared_ptr<const Program> programOf(cl_program handle)
{
    const Locked process;
    const auto known = process->programs.find(handle);
    return known == process->programs.end() ? nullptr : known->second;
}

void hookPrograms(Patcher& patcher)
{
    KILN_HOOK(100, clCreateProgramWithSource,
              [](auto& call, cl_context context, cl_uint count, const char** texts, const std::size_t* lengths,
                 cl_int* error) {
                  cl_program handle = call(context, count, texts, lengths, error);
                  std::string source;
                  for (cl_uint i = 0; handle && i < count; ++i)
                      source.append(texts[i], lengths && lengths[i] > 0 ? ::strnlen(texts[i], lengths[i])
                                                                        : std::strlen(texts[i]));
                  return keepProgram(handle, {{"source", std::move(source)}});
              });
    KILN_HOOK(210, clCreateProgramWithIL,
              [](auto& call, cl_context context, const void* code, std::size_t size, cl_int* error) {
                  cl_program handle = call(context, code, size, error);
                  return handle ? keepProgram(handle, {{"spirv", {static_cast<const char*>(code), size}}}) : handle;
              });
    KILN_HOOK(
        100, clCreateProgramWithBinary,
        [](auto& call, cl_context context, cl_uint count, auto devices, const std::size_t* sizes,
           const unsigned char** binaries, auto... rest) {
            call.isLogged = true;
            cl_program handle = call(context, count, devices, sizes, binaries, rest...);
            if (!handle)
                return handle;
            const std::string_view binary(reinterpret_cast<const char*>(binaries[0]), sizes[0]);
            std::optional<Program> recalled = recallSource(binary);
            if (recalled)
                recalled->front().isRecalled = true;
            return keepProgram(handle, recalled ? std::move(*recalled) : Program{{"binary", std::string(binary)}});
        });
    KILN_HOOK(100, clBuildProgram,
              [](auto& call, cl_program handle, cl_uint count, auto devices, const char* options, auto... rest) {
                  noteBuild(call, handle, options);
                  return call(handle, count, devices, options, rest...);
              });
    KILN_HOOK(120, clCompileProgram,
              [](auto& call, cl_program handle, cl_uint count, auto devices, const char* options, cl_uint headerCount,
                 const cl_program* headers, const char** names, auto... rest) {
                  std::map<std::string, std::string> named;
                  for (cl_uint i = 0; headers && names && i < headerCount; ++i) {
                      if (const auto header = programOf(headers[i]); header && names[i])
                          named[names[i]] = header->front().code;
                  }
                  noteBuild(call, handle, options, std::move(named));
                  return call(handle, count, devices, options, headerCount, headers, names, rest...);
              });
    KILN_HOOK(120, clLinkProgram,
              [](auto& call, cl_context context, cl_uint count, auto devices, const char* options, cl_uint inputCount,
                 const cl_program* inputs, auto... rest) {
                  call.isLogged = true;
                  cl_program handle = call(context, count, devices, options, inputCount, inputs, rest...);
                  Program linked;
                  for (cl_uint i = 0; handle && i < inputCount; ++i) {
                      const std::shared_ptr<const Program> input = programOf(inputs[i]);
                      if (!input)
                          return keepProgram(handle, {});
                      linked.insert(linked.end(), input->begin(), input->end());
                  }
                  return keepProgram(handle, std::move(linked));
              });
    KILN_HOOK(100, clGetProgramInfo,
              [](auto& call, cl_program handle, auto name, std::size_t room, void* value, std::size_t* size) {
                  if (call.untimed(handle, name, room, value, size) == CL_SUCCESS && name == CL_PROGRAM_BINARIES
                      && value)
                      rememberSources(call.driver, handle, static_cast<unsigned char**>(value));
                  return call.record.error;
              });
    KILN_HOOK(100, clReleaseProgram, passOn);
}

} // namespace kiln::recorder
