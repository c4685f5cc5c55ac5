#include "tests/support/scratch.h"

#include <fstream>
#include <iterator>

namespace kiln::test {

std::filesystem::path Scratch::path(std::string_view name) const
{
    const auto folder = std::filesystem::canonical(m_folder.path().toStdString());
    return name.empty() ? folder : folder / name;
}

std::filesystem::path Scratch::write(std::string_view name, std::string_view content) const
{
    std::filesystem::create_directories(path(name).parent_path());
    std::ofstream(path(name), std::ios::binary) << content;
    return path(name);
}

std::string Scratch::read(std::string_view name) const
{
    std::ifstream file(path(name), std::ios::binary);
    return {std::istreambuf_iterator<char>(file), {}};
}

} // namespace kiln::test
