#include "core/data/generate.h"
#include "core/data/parallel.h"
#include "core/formats/data/contents.h"
#include "core/formats/exporting/host_formula.h"
#include "core/model/overloaded.h"
#include "core/planning/elements.h"
#include "core/tools/exporting/host_export.h"

#include <atomic>

namespace kiln {
namespace {

constexpr std::size_t mostListedNumbers = 256;
constexpr std::size_t dataPieceBytes = std::size_t{8} << 20;

class ContentsWriter
{
public:
    using Code = std::optional<std::string>;

    ContentsWriter(HostExport& host, const std::string& buffer, const BufferLayout& layout)
        : m_host(host)
        , m_buffer(buffer)
        , m_layout(layout)
    {
    }

    Code code(const Init& init, const Generator& generator)
    {
        const Overloaded write{
            [&](std::monostate) -> Code { return call("values", m_host.script.list({"0"})); },
            [&](const Init::Fill& form) { return values(std::span(&form.value, 1)); },
            [&](const Init::Values& form) { return values(form.values); },
            [&](const Init::Range& form) { return range(form); },
            [&](const Init::Expr& form) {
                return formula(form.formula, {"i", "x", "y", "z"});
            },
            [&](const Init::Random& form) { return random(form, std::get<Generator::Random>(generator.form)); },
            [](const auto&) { return Code(); },
        };
        return std::visit(write, init.form);
    }

    std::string file(const Generator& generator)
    {
        const auto* array = std::get_if<Generator::Array>(&generator.form);
        if (array && m_host.dataFiles.contains(array->key))
            return call("load", stringLiteral(m_host.dataFiles[array->key]));
        const std::string name =
            fmt::format("data/{}.bin",
                        m_host.script.name(m_layout.name, generator.place.starts_with("checks") ? "expected" : "init"));
        writeAtomically(m_host.files.stage(name, array ? fileOf(*array).path : ""), [&](const ByteSink& sink) {
            produce(generator, [&](Bytes piece) {
                checkNotStopped(m_host.control.stop);
                sink({reinterpret_cast<const char*>(piece.data()), piece.size()});
            });
        });
        if (array)
            m_host.dataFiles[array->key] = name;
        return call("load", stringLiteral(name));
    }

private:
    std::string call(std::string_view function, std::string_view arguments) const
    {
        return fmt::format("{}({}, {})", function, m_buffer, arguments);
    }

    const DataFile& fileOf(const Generator::Array& array) const
    {
        return *std::ranges::find(m_host.run.dataFiles, array.key, &DataFile::key);
    }

    void produce(const Generator& generator, const PieceSink& sink) const
    {
        if (const auto* pattern = std::get_if<Generator::Pattern>(&generator.form))
            return sink(pattern->elements); // load() repeats it
        if (const auto* array = std::get_if<Generator::Array>(&generator.form))
            return at(generator.place, [&] { readDataFile(fileOf(*array), sink, m_host.control.stop); });
        const std::uint64_t step = std::max<std::size_t>(dataPieceBytes / m_layout.type.size, 1);
        for (std::uint64_t first = 0; first < m_layout.count(); first += step) {
            Bytes piece(std::min(step, m_layout.count() - first) * m_layout.type.size);
            generate(generator, m_layout, {}, first, piece);
            sink(std::move(piece));
        }
    }

    /// Returns nothing if the values are for a different member of a union than the one that the host program uses.
    std::optional<std::vector<Slot>> slotsOf(const Value& value, const FormulaDomain& domain) const
    {
        std::vector<Slot> given = planElement(value, m_layout.type, m_host.formulas.scopeOf(domain));
        if (given.empty() || !sameLayout(typeOfSlots(m_layout.type, given), m_layout.type))
            return {};
        return given;
    }

    /// The program repeats a list that is too short, so one entry can stand for all.
    Code listed(std::string_view function, std::vector<std::string> items) const
    {
        if (!items.empty() && std::ranges::count(items, items.front()) == std::ssize(items))
            items.resize(1);
        if (items.empty() || items.size() > mostListedNumbers)
            return {};
        return call(function, m_host.script.list(items));
    }

    Code values(std::span<const Value> elements)
    {
        if (elements.size() > 1 && elements.size() * m_layout.type.components.size() > mostListedNumbers)
            return {};
        std::vector<std::string> numbers;
        for (const Value& element : elements) {
            const auto given = slotsOf(element, {});
            if (!given)
                return {};
            for (const Slot& slot : *given)
                numbers.push_back(m_host.formulas.write(slot.value, slot.scalar));
        }
        return listed("values", std::move(numbers));
    }

    bool holdsForElements(const FormulaDomain::Test& test) const
    {
        const Shape& shape = m_layout.shape;
        const auto axis = [&](std::size_t fromEnd) { return fromEnd < shape.size() ? shape.rbegin()[fromEnd] : 1; };
        const std::uint64_t width = axis(0), height = axis(1), depth = axis(2);
        std::atomic<bool> holds = true;
        inParallel(m_layout.count(), [&](std::uint64_t first, std::uint64_t count) {
            for (std::uint64_t i = first; i < first + count && holds; ++i) {
                checkNotStopped(m_host.control.stop);
                const std::array<Number, 4> variables{i, i % width, i / width % height, i / width / height % depth};
                if (!test(variables))
                    holds = false;
            }
        });
        return holds;
    }

    std::string lambda(const Expression& parsed, const std::string& body, const FormulaDomain& domain) const
    {
        if (!m_host.script.isCpp())
            return "lambda i, x, y, z: " + body;
        std::vector<std::string> parameters(domain.names.size(), "Int");
        for (const std::uint32_t used : m_host.formulas.variablesOf(parsed))
            parameters[used] += " " + domain.names[used];
        return fmt::format("[]({}) {{ return {}; }}", fmt::join(parameters, ", "), body);
    }

    Code formula(const Value& value, std::vector<std::string> variables)
    {
        const FormulaDomain domain{std::move(variables), std::vector<std::string>{"i", "x", "y", "z"},
                                   [this](const FormulaDomain::Test& test) { return holdsForElements(test); }, true};
        const auto given = slotsOf(value, domain);
        if (!given)
            return {};
        std::vector<std::string> lambdas;
        for (const Slot* previous = nullptr; const Slot& slot : *given) {
            if (previous && previous->scalar == slot.scalar && previous->value == slot.value) {
                lambdas.push_back(lambdas.back());
                continue;
            }
            // A value that does not fit is refused when the data file is written, with its element.
            Code body;
            if (!attempt([&] { body = m_host.formulas.tryWrite(slot.value, slot.scalar, domain); }).ok() || !body)
                return {};
            lambdas.push_back(lambda(slot.value, *body, domain));
            previous = &slot;
        }
        return listed("formula", std::move(lambdas));
    }

    Code range(const Init::Range& form)
    {
        const std::string index = "__index"; // a param may be called i
        const std::string steps = form.step == "1" ? index : fmt::format("{} * ({})", index, form.step);
        return formula({form.start == "0" && form.step == "1" ? index : fmt::format("({}) + {}", form.start, steps)},
                       {index});
    }

    Code random(const Init::Random& form, const Generator::Random& planned)
    {
        for (const Number& end : {planned.low, planned.high}) {
            if (end.isInteger() && !fitsHostInteger(end))
                return {};
        }
        const std::string low = m_host.formulas.constant(form.low), high = m_host.formulas.constant(form.high);
        return call("uniform", fmt::format("{}, {}, {}", low, high, literalOf(planned.seed, m_host.script.language())));
    }

    HostExport& m_host;
    const std::string& m_buffer;
    const BufferLayout& m_layout;
};

} // namespace

std::string writeContents(HostExport& host, const std::string& buffer, const BufferLayout& layout, const Init& init,
                          const Generator& generator)
{
    host.script.comment(init.note);
    ContentsWriter writer(host, buffer, layout);
    const std::optional<std::string> code = at(generator.place, [&] { return writer.code(init, generator); });
    return code ? *code : writer.file(generator);
}

} // namespace kiln
