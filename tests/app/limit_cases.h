#pragma once

#include "tests/support/cli.h"
#include "tests/support/verify.h"

#include <QtEndian>

#include <sys/stat.h>

// Input past each limit in docs/limits.md. The test holds the refusals and the memory, and the benchmark the time.

namespace kiln::test {

struct LimitCase
{
    std::string name;
    std::string words; ///< of the refusal
    std::function<void(const Cli&)> write;
    QString command = "run w.kiln";

    /// Runs the command on what write() wrote, with 1 GiB for each of Kiln's processes.
    CliResult run(Cli& cli) const
    {
#ifdef __SANITIZE_ADDRESS__
        return cli.json(command); // its shadow memory would count
#else
        cli.environment.insert("POCL_MAX_PTHREAD_COUNT", "1"); // each thread's stack counts, though it is untouched
        const QString kiln = std::exchange(cli.program, "prlimit");
        CliResult result = cli.json(QString(R"(--data=%1 "%2" %3)").arg(1 << 30).arg(kiln, command));
        cli.program = kiln;
        return result;
#endif
    }
};

namespace limit_cases {

constexpr std::uint64_t MiB = 1 << 20, huge = 64ULL << 30;
constexpr std::string_view kernel = "kernel void k(global uchar *a) {}\n";

/// What it adds is a hole, which takes no disk.
inline void grow(const std::filesystem::path& file, std::uint64_t size)
{
    std::filesystem::resize_file(file, size);
}

/// `pattern` for each number from 0, which stands for {0}, and the next for {1}.
inline std::string numbered(std::string_view pattern, std::size_t count)
{
    std::string text;
    for (std::size_t i = 0; i < count; ++i)
        text += fmt::format(fmt::runtime(pattern), i, i + 1);
    return text;
}

inline std::string nested(std::string_view open, std::string_view core, std::string_view close, std::size_t depth)
{
    return repeated(open, depth).append(core) + repeated(close, depth);
}

inline auto withMembers(const std::function<std::string()>& members)
{
    return [=](const Cli& cli) { cli.workspace(kernel, members()); };
}

inline void writeProgram(const Cli& cli, std::string_view program, std::string_view params = {})
{
    cli.write("k.cl", kernel);
    cli.write("w.kiln",
              fmt::format(R"({{"format": 1, "params": {{{}}}, "programs": {{"main": {{{}}}}}}})", params, program));
}

inline auto withData(const std::string& name, const std::function<std::string()>& content, std::uint64_t size = 0)
{
    return [=](const Cli& cli) {
        const std::filesystem::path file = cli.write(name, content());
        if (size > 0)
            grow(file, size);
        cli.workspace(kernel, R"("buffers": {"a": {"init": {"file": ")" + name + R"("}}})");
    };
}

inline std::string bigEndian(quint32 number)
{
    std::string bytes(4, '\0');
    qToBigEndian(number, bytes.data());
    return bytes;
}

/// Only as far as its first pixels.
inline std::string pngStart(quint32 width, quint32 height, char bits)
{
    const std::string header = "IHDR" + bigEndian(width) + bigEndian(height) + std::string{bits, 6, 0, 0, 0};
    quint32 crc = ~0U;
    for (const unsigned char byte : header) {
        crc ^= byte;
        for (int bit = 0; bit < 8; ++bit)
            crc = crc >> 1 ^ ((crc & 1) != 0 ? 0xedb88320 : 0);
    }
    return "\x89PNG\r\n\x1a\n" + bigEndian(13) + header + bigEndian(~crc) + bigEndian(1 << 30) + "IDAT";
}

inline std::string npyStart(quint32 length)
{
    return std::string("\x93NUMPY\2\0", 8) + bigEndian(qbswap(length));
}

inline std::string npyOf(const std::string& type)
{
    const std::string header = "{'fortran_order': False, 'shape': (1,), 'descr': " + type + "}";
    return npyStart(header.size()) + header;
}

inline std::vector<LimitCase> programs()
{
    const std::string source = "limit of 16 MiB", binary = "limit of 64 MiB";
    const auto sized = [](const std::string& key, std::uint64_t size) {
        return [=](const Cli& cli) {
            writeProgram(cli, '"' + key + R"(": "big")");
            grow(cli.write("big", kernel), size);
        };
    };
    const auto headers = [](std::size_t count, std::uint64_t size) {
        return [=](const Cli& cli) {
            writeProgram(cli, R"("sources": "k.cl")");
            cli.write("k.cl", numbered("#include \"{0}.h\"\n", count));
            for (std::size_t i = 0; i < count; ++i)
                grow(cli.write(fmt::format("{}.h", i), ""), size);
        };
    };
    const auto includes = [](const std::string& line) {
        return [=](const Cli& cli) {
            writeProgram(cli, R"("sources": "k.cl")");
            cli.write("k.cl", repeated(line, 15 * MiB / line.size()) + "\n#include \"big.h\"\n");
            cli.write("a.h", "");
            grow(cli.write("big.h", ""), 2 * MiB);
        };
    };
    const auto expanded = [](const std::function<std::string()>& program) {
        return [=](const Cli& cli) {
            writeProgram(cli, program(), R"("T": {"text": ")" + repeated("x", MiB) + "\"}");
            cli.write("template.cl", repeated("${T}", 100'000));
            cli.write("long.cl", repeated("\n", MiB));
        };
    };
    const auto links = [](std::size_t count) {
        return [=](const Cli& cli) {
            cli.write("k.cl", kernel);
            cli.write("w.kiln", R"({"format": 1, "programs": {)"
                                    + numbered(R"("p{0}": {{"sources": "k.cl", "link": "p{1}"}},)", count)
                                    + fmt::format(R"("p{}": {{"sources": "k.cl"}}}}}})", count));
        };
    };
    return {
        {"source", source, sized("sources", 16 * MiB + 1)},
        {"source of 64 GiB", source, sized("sources", huge)},
        {"bare source of 64 GiB", source, [](const Cli& cli) { grow(cli.write("k.cl", kernel), huge); }, "run k.cl"},
        {"headers", source, headers(2, 8 * MiB)},
        {"5,000 headers", source, headers(5000, 4096)},
        {"a million includes", source, includes("#include \"a.h\"\n")},
        {"a million open includes", source, includes("#include <")},
        {"template of 100 GiB", source, expanded([] { return R"("sources": "template.cl", "template": true)"; })},
        {"defines of 10 GiB", source, expanded([] {
             return R"("sources": "k.cl", "defines": {)" + numbered(R"("D{0}": "${{T}}",)", 10'000) + R"("E": 1})";
         })},
        {"one source 10,000 times", source,
         expanded([] { return R"("sources": [)" + repeated(R"("long.cl",)", 10'000) + R"("k.cl"])"; })},
        {"SPIR-V", binary, sized("spirv", 64 * MiB + 1), "export w.kiln --to bundle -o out"},
        {"binary", binary, sized("binary", 64 * MiB + 1)},
        {"binary of 64 GiB", binary, sized("binary", huge)},
        {"links", "limit is 64 levels", links(65)},
        {"100,000 links", "limit is 64 levels", links(100'000)},
    };
}

inline std::vector<LimitCase> workspaces()
{
    const std::string levels = "limit is 64 levels", deep = "more than 64 deep", length = "limit of 4,096 characters";
    const auto sized = [](std::uint64_t size) { return [=](const Cli& cli) { grow(cli.write("w.kiln", "{"), size); }; };
    const auto loops = [](std::size_t depth) {
        return withMembers(
            [=] { return R"("steps": [)" + nested(R"({"repeat": 1, "steps": [)", "", "]}", depth) + "]"; });
    };
    const auto fill = [](const std::function<std::string()>& value) {
        return withMembers([=] { return R"("buffers": {"a": {"init": {"fill": )" + value() + "}}}"; });
    };
    const auto param = [](const std::function<std::string()>& formula) {
        return withMembers([=] { return R"("params": {"N": ")" + formula() + "\"}"; });
    };
    const auto chain = [](const std::string& link, std::size_t count, std::size_t root) {
        return withMembers(
            [=] { return R"("params": {)" + numbered(link, count) + fmt::format(R"("p{:06}": 1}})", root); });
    };
    const std::string down = R"("p{0:06}": "p{1:06}",)", up = R"("p{1:06}": "p{0:06}",)";
    return {
        {"workspace", "limit of 64 MiB", sized(64 * MiB + 1)},
        {"workspace of 64 GiB", "limit of 64 MiB", sized(huge)},
        {"values", "limit of 2,000,000 values", fill([] { return "[" + repeated("0,", 2'000'000) + "0]"; })},
        {"30 million values", "limit of 2,000,000 values",
         fill([] { return "[" + repeated("0,", 30'000'000) + "0]"; })},
        {"loops", levels, loops(65)},
        {"a million loops", levels, loops(1'000'000)},
        {"value", levels, fill([] { return nested("[", "1", "]", 65); })},
        {"value 30 million deep", levels, fill([] { return nested("[", "1", "]", 30'000'000); })},
        {"brackets", deep, param([] { return nested("(", "1", ")", 65); })},
        {"4,000 signs", deep, param([] { return nested("-", "1", "", 4000); })},
        {"params", deep, chain(down, 65, 65)},
        {"params in the order of use", deep, chain(up, 65, 0)},
        {"100,000 params", deep, chain(down, 100'000, 100'000)},
        {"expression", length, param([] { return repeated("1+", 2048) + "1"; })},
        {"expression of 60 MiB", length, param([] { return repeated("1+", 30 * MiB) + "1"; })},
    };
}

/// These have no size to hold against a limit.
inline std::vector<LimitCase> endlessFiles()
{
    const std::string words = "not a regular file";
    return {
        {"pipe as a workspace", words, [](const Cli& cli) { ::mkfifo(cli.path("w.kiln").c_str(), 0600); }},
        {"/dev/zero as a source", words, [](const Cli& cli) { writeProgram(cli, R"("sources": "/dev/zero")"); }},
        {"/dev/zero as a binary", words, [](const Cli& cli) { writeProgram(cli, R"("binary": "/dev/zero")"); }},
        {"pipe as a table", words,
         [](const Cli& cli) {
             cli.workspace(kernel, R"("buffers": {"a": {"init": {"file": "a.csv"}}})");
             ::mkfifo(cli.path("a.csv").c_str(), 0600);
         }},
    };
}

inline std::vector<LimitCase> dataFiles()
{
    const std::string picture = "limit of 2 GiB", header = "limit of 1 MiB", row = "more than 64 MiB";
    const auto jpeg = [] {
        using namespace std::string_literals;
        return "\xff\xd8\xff\xc0\0\x0b\x08\xff\0\xff\0\1\1\x11\0\xff\xda\0\x08\1\1\0\0\x3f\0"s;
    };
    return {
        {"PNG", picture, withData("a.png", [] { return pngStart(32768, 16385, 8); })},
        {"PNG of 16 bits", picture, withData("a.png", [] { return pngStart(16384, 16385, 16); })},
        {"PNG of 4 TB", picture,
         withData(
             "a.png", [] { return pngStart(1'000'000, 1'000'000, 8); }, huge)},
        {"JPEG of 16 GiB", picture, withData("a.jpg", jpeg, huge)},
        {".npy header", header,
         withData(
             "a.npy", [] { return npyStart(MiB + 1); }, 2 * MiB)},
        {".npy header of 4 GiB", header,
         withData(
             "a.npy", [] { return npyStart(~0U); }, huge)},
        {".npy record", "131,072 numbers", withData("a.npy", [] { return npyOf("[('a', '<f4', (131073,))]"); })},
        {".npy record of 4 TB", "131,072 numbers",
         withData("a.npy", [] { return npyOf("[('a', '<f4', (10000, 10000, 10000))]"); })},
        {".npy field of a long name", "64 MiB to lay out",
         withData("a.npy", [] { return npyOf("[('" + repeated("a", MiB / 2) + "', '<f4', (131072,))]"); })},
        {".npy padding of 10 GiB", "64 MiB to lay out",
         withData("a.npy", [] { return npyOf("[" + repeated("('', '<f4', (131072,)),", 20'000) + "]"); })},
        {"row", row, withData("a.csv", [] { return repeated("1,", 32 * MiB) + "1"; })},
        {"second row of 64 GiB", row,
         withData(
             "a.csv", [] { return "1,2\n" + repeated("1,", 33 * MiB); }, huge)},
        {"open quote", row,
         withData(
             "a.csv", [] { return "1,2\n\"" + repeated(repeated("1,", 31) + "1\n", MiB + MiB / 16); }, huge)},
        {"titles", "first 100 rows", withData("a.csv", [] { return repeated("a,b\n", 101) + "1,2\n"; })},
        {"a million titles", "first 100 rows",
         withData(
             "a.csv", [] { return repeated("a,b\n", MiB); }, huge)},
    };
}

inline std::vector<LimitCase> structs()
{
    const auto of = [](const std::function<std::string()>& source) {
        return [=](const Cli& cli) {
            cli.workspace(source() + "\nkernel void k(global S *a) {}",
                          R"("buffers": {"a": {"type": "S", "shape": [1]}})");
        };
    };
    const auto with = [&](const std::string& fields) {
        return of([=] { return "typedef struct {" + fields + "} S;"; });
    };
    return {
        {"struct's bytes", "1 MiB", with("char a; char b __attribute__((aligned(1 << 20)));")},
        {"struct of 1 TiB", "1 MiB", with("char a[1L << 40];")},
        {"struct's numbers", "131,072 numbers", with("char a[131073];")},
        {"struct's fields", "4,096 fields", with(numbered("char f{0};", 4097))},
        {"struct of a billion fields", "4,096 fields", of([] {
             return "typedef char T0;" + numbered("typedef struct {{ T{0} a, b; }} T{1};", 30) + "typedef T30 S;";
         })},
    };
}

inline std::vector<LimitCase> runs()
{
    const std::string values = "at most 10,000 values", commands = "limit of 10,000,000 commands",
                      held = "limit of 100,000 commands", marker = R"({"marker": true})";
    const auto space = [](const std::function<std::string()>& choices) {
        return withMembers([=] {
            return R"("params": {"N": 1}, "steps": [{"launch": "k", "global": 1, "args": [null]}],
                      "tune": {"space": {"N": )"
                 + choices() + "}}";
        });
    };
    const auto loop = [](const std::string& count, const std::string& steps) {
        return R"({"as": "t", "repeat": ")" + count + R"(", "steps": [)" + steps + "]}";
    };
    const auto steps = [](const std::string& list) {
        return withMembers([=] { return R"("steps": [)" + list + "]"; });
    };
    const auto awaiting = [&](const std::string& count) {
        return steps(R"({"marker": true, "after": "go"},)" + loop(count, marker) + R"(, {"signal": "go"})");
    };
    const std::string nearlyAll = loop("9000000", loop("t >= 0", marker));
    std::string stairs = marker;
    for (int level = 0; level < 60; ++level)
        stairs = loop("1", fmt::format("{},{}", nearlyAll, stairs));
    return {
        {"tuned range", values, space([] { return R"({"from": 0, "to": 10000})"; }), "tune w.kiln"},
        {"endless tuned range", values, space([] { return R"({"from": 0, "to": "inf"})"; }), "tune w.kiln"},
        {"1,999,000 tuned values", values, space([] { return "[" + numbered("{0},", 1'999'000) + "0]"; }),
         "tune w.kiln"},
        {"commands", commands, steps(loop("10000001", marker))},
        {"2^124 commands", commands, steps(loop("1 << 62", loop("1 << 62", marker)))},
        {"2^62 empty turns", commands, steps(loop("1 << 62", ""))},
        {"growing loops", commands, steps(loop("1000000", loop("t", marker)))},
        {"only the last turn", commands, steps(loop("10000000", loop("1 + (t == 9999999)", marker)))},
        {"60 levels of 9 million", commands, steps(stairs)},
        {"held commands", held, awaiting("100000")},
        {"9 million held commands", held, awaiting("9000000")},
    };
}

} // namespace limit_cases

inline std::vector<LimitCase> limitCases()
{
    using namespace limit_cases;
    std::vector<LimitCase> cases;
    for (const auto& group : {programs(), workspaces(), endlessFiles(), dataFiles(), structs(), runs()})
        cases.insert(cases.end(), group.begin(), group.end());
    return cases;
}

} // namespace kiln::test
