#include "tests/fuzz/harness.h"

#include "core/formats/files.h"
#include "core/model/error.h"

#include <QTemporaryDir>

#include <fstream>
#include <set>

namespace kiln::fuzz {

namespace fs = std::filesystem;

std::span<const Harness> harnesses()
{
    static constexpr std::array all{Harness{"workspace", feedWorkspace},
                                    Harness{"expressions", feedExpression},
                                    Harness{"npy", feedNpy},
                                    Harness{"idx", feedIdx},
                                    Harness{"logs", feedLog},
                                    Harness{"frames", feedFrame, frameSeeds},
                                    Harness{"importers", feedImporter}};
    return all;
}

bool Harness::takes(std::string_view input) const
{
    try {
        feed(input);
        return true;
    } catch (const Error& error) {
        // attempt() turns any exception into a refusal, so a library's is known only by its words. Those of a damaged
        // frame are passed on by design.
        const std::string& message = error.outcome().message;
        for (const std::string_view words : {"basic_string", "vector::", "_M_range", "std::", "bad optional",
                                             "json.exception", "filesystem error", "ran out of memory"}) {
            expect(error.outcome().status == Status::Crashed || message.find(words) == std::string::npos
                       || input.find(words) != std::string_view::npos,
                   message);
        }
        return false;
    }
}

std::vector<std::string> Harness::seeds() const
{
    return makeSeeds ? makeSeeds() : inputsIn(fs::path("seeds") / name);
}

std::vector<std::string> inputsIn(const fs::path& folder)
{
    std::error_code absent;
    const std::set<fs::path> files(fs::directory_iterator(KILN_FUZZ_DIR / folder, absent), {});
    std::vector<std::string> inputs;
    inputs.reserve(files.size());
    for (const fs::path& file : files)
        inputs.push_back(readPart(file, 0, readableSize(file)));
    return inputs;
}

void expect(bool holds, std::string_view what)
{
    if (!holds)
        throw std::logic_error(std::string(what));
}

void expectTaken(std::string_view what, const std::function<void()>& work)
{
    const Outcome outcome = attempt(work);
    expect(outcome.ok(), fmt::format("{} is refused: {}", what, outcome.text()));
}

InputFolder::InputFolder()
{
    static const QTemporaryDir root;
    static std::uint64_t count = 0;
    m_path = fs::path(root.path().toStdString()) / std::to_string(++count);
    fs::create_directory(m_path);
}

InputFolder::~InputFolder()
{
    std::error_code ignored;
    fs::remove_all(m_path, ignored);
}

fs::path InputFolder::write(const fs::path& name, std::string_view content) const
{
    fs::path file = m_path / name;
    if (name.has_parent_path())
        fs::create_directories(file.parent_path());
    std::ofstream(file, std::ios::binary) << content;
    return file;
}

} // namespace kiln::fuzz
