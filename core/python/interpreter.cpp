#include "core/python/interpreter.h"

#include "core/formats/data/npy.h"
#include "core/model/limits.h"
#include "core/model/text.h"

#include <QString>
#include <nlohmann/json.hpp>

namespace kiln {
namespace {

using Json = nlohmann::json;

constexpr const char* runnerSource =
#include "runner.py.inc"
    ;
constexpr std::string_view pythonAdvice = "Install Python 3 with NumPy, or name another interpreter in KILN_PYTHON.";

std::string pythonProgram()
{
    const char* named = std::getenv("KILN_PYTHON");
    return named && *named ? named : "python3";
}

Json arrayJson(const SharedArray& array)
{
    const NumpyForm form = numpyFormOf(array.layout);
    return {{"memory", array.memory->path().string()},
            {"dtype", form.description},
            {"shape", form.shape},
            {"padded", form.isPadded}};
}

} // namespace

std::error_code Interpreter::start()
{
    if (m_process.isRunning())
        return {};
    return m_process.start({m_program = pythonProgram(), "-c", runnerSource});
}

void Interpreter::warmUp()
{
    start(); // The first request reports a failure.
}

std::uint64_t Interpreter::refresh(const PythonFunction& function)
{
    const auto hasChanged = [](const auto& file) { return identityIfReadable(file.first) != file.second; };
    if (m_texts.try_emplace(function.path, function.text).first->second != function.text
        || (!m_program.empty() && m_program != pythonProgram()) || std::ranges::any_of(m_identities, hasChanged)) {
        m_process.reap();
        m_program.clear();
        m_texts = {{function.path, function.text}};
        m_identities.clear();
        m_parameters.clear();
        ++m_generation;
    }
    return m_generation;
}

std::string Interpreter::exchange(const std::string& request, const Limits& limits)
{
    if (const std::error_code error = start())
        refuse("Cannot start {}: {}. {}", inQuotes(m_program), error.message(), pythonAdvice);
    const os::WaitLimit limit(limits.stop, limits.timeout);
    const auto require = [&](os::ChildProcess::Transfer transfer) {
        using enum os::ChildProcess::Transfer;
        if (transfer == Done)
            return;
        const os::ExitStatus exit = m_process.reap(std::chrono::milliseconds(transfer == Closed ? 1000 : 0));
        if (transfer == Stopped)
            throw Error({Status::Stopped, "Stopped."});
        if (transfer == TimedOut)
            throw Error({Status::Timeout, fmt::format("Python was still running after {} s.", limits.timeout.count())});
        if (!exit.signal.empty())
            refuse("Python crashed ({}).", exit.signal);
        const std::vector<std::string> lines = split(m_process.takeErrors(), '\n');
        refuse("{} ended with the exit status {}. {}{}", inQuotes(m_program), exit.code,
               lines.empty() ? "" : printable(lines.back()) + ". ", pythonAdvice);
    };
    require(m_process.write(std::as_bytes(std::span(request)), limit));
    std::uint64_t length = 0;
    require(m_process.read(std::as_writable_bytes(std::span(&length, 1)), limit));
    if (length > limits::outputBytes) {
        m_process.reap();
        refuse("{} prints text as it starts, or is not Python. {}", inQuotes(m_program), pythonAdvice);
    }
    std::string reply(length, '\0');
    require(m_process.read(std::as_writable_bytes(std::span(reply)), limit));
    return reply;
}

auto Interpreter::ask(const PythonFunction& function, auto request, const Limits& limits)
{
    // The text travels as its bytes, since Python has its own rules for a source's encoding.
    request.update({{"path", function.path},
                    {"function", function.name},
                    {"folder", function.folder},
                    {"text", QString::fromLatin1(function.text.data(), std::ssize(function.text)).toStdString()}});
    Json reply = Json::parse(exchange(request.dump() + "\n", limits));
    for (const std::string path : reply.at("files"))
        m_identities[path] = identityIfReadable(path);
    if (reply.contains("error")) {
        const Diagnostic place{Severity::Error, reply["file"], reply["line"], 0,
                               printable(reply["error"].get<std::string>())};
        const std::string name = std::filesystem::path(place.file).filename();
        throw PythonError({Status::Invalid,
                           fmt::format("The function {} failed ({}): {}", function.name,
                                       place.line > 0 ? fmt::format("{}:{}", name, place.line) : name, place.message)},
                          place);
    }
    return reply;
}

const std::vector<PythonParameter>& Interpreter::parametersOf(const PythonFunction& function, const Limits& limits)
{
    const std::pair key(function.path, function.name);
    if (!m_parameters.contains(key)) {
        const Json reply = ask(function, Json::object(), limits);
        std::vector<PythonParameter>& parameters = m_parameters[key];
        for (const Json& entry : reply.at("parameters"))
            parameters.push_back({entry.at("name"), entry.at("optional")});
    }
    return m_parameters.at(key);
}

void Interpreter::call(const PythonFunction& function, const PythonArguments& arguments, const SharedArray& result,
                       const Limits& limits)
{
    Json request{{"result", arrayJson(result)}};
    for (const char* key : {"integers", "reals", "texts", "arrays"})
        request[key] = Json::object();
    for (const auto& [name, number] : arguments.params.numbers)
        request[number.isInteger() ? "integers" : "reals"][name] = number.text();
    for (const auto& [name, text] : arguments.params.texts)
        request["texts"][name] = text;
    for (const auto& [name, array] : arguments.arrays)
        request["arrays"][name] = arrayJson(array);
    ask(function, std::move(request), limits);
}

} // namespace kiln
