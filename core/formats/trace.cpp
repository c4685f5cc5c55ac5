#include "core/formats/trace.h"

#include "core/formats/csv_text.h"
#include "core/formats/files.h"
#include "core/formats/trace_tracks.h"
#include "core/model/error.h"
#include "core/model/text.h"

#include <nlohmann/json.hpp>

#include <numeric>

namespace kiln {
namespace {

class Stream
{
public:
    Stream(const ByteSink& sink, std::stop_token stop)
        : m_sink(sink)
        , m_stop(std::move(stop))
    {
    }

    template<typename... Args>
    void print(fmt::format_string<Args...> format, Args&&... args)
    {
        fmt::format_to(fmt::appender(m_text), format, std::forward<Args>(args)...);
        if (m_text.size() >= 1 << 20)
            flush();
    }

    void flush()
    {
        if (m_stop.stop_requested())
            throw Error({Status::Stopped, "The export was stopped."});
        m_sink({m_text.data(), m_text.size()});
        m_text.clear();
    }

private:
    const ByteSink& m_sink;
    std::stop_token m_stop;
    fmt::memory_buffer m_text;
};

std::string jsonText(std::string_view text)
{
    return nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

/// The format counts in microseconds. Perfetto multiplies them by 1000 as doubles and truncates, which turns 1.001 into
/// 1000 ns and makes neighbours overlap. Those numbers get a tenth of a nanosecond, which rounding drops as well.
std::string microseconds(std::int64_t nanoseconds)
{
    const std::int64_t size = std::abs(nanoseconds);
    const bool fallsShort = static_cast<std::int64_t>(static_cast<double>(size) / 1000 * 1000) != size;
    return fmt::format("{}{}.{:03}{}", nanoseconds < 0 ? "-" : "", size / 1000, size % 1000, fallsShort ? "1" : "");
}

std::string titleOf(const HostSpan& span)
{
    return fmt::format("{}{}{}", hostKindName(span.kind), span.name.empty() ? "" : " ", span.name);
}

/// The host and the device are processes, and each track is a thread: Perfetto drops slices that overlap on one.
class ChromeTrace
{
public:
    ChromeTrace(const RunResult& result, Stream& out)
        : m_result(result)
        , m_out(out)
        , m_threadOf(result.events.size())
    {
        for (const EventLabel& label : result.labels) {
            std::string text = fmt::format(R"("name":{},"cat":"{}","args":{{)",
                                           jsonText(titleOf(label.kind, label.name)), eventKindName(label.kind));
            if (!label.path.empty())
                text += fmt::format(R"("step":{},)", jsonText(placeOfStep(label.path)));
            if (label.bytes > 0)
                text += fmt::format(R"("bytes":{},)", label.bytes);
            if (label.flops > 0)
                text += fmt::format(R"("flops":{},)", label.flops);
            m_labelText.push_back(std::move(text));
        }
    }

    void write(std::string_view deviceName)
    {
        m_out.print(R"({{"displayTimeUnit":"ns","otherData":{{"device":{}}},"traceEvents":[)"
                    "\n"
                    R"({{"ph":"M","pid":{},"name":"process_name","args":{{"name":"Host"}}}})",
                    jsonText(deviceName), host);
        entry(R"({{"ph":"M","pid":{},"name":"process_name","args":{{"name":{}}}}})", device, jsonText(deviceName));
        const std::uint32_t hostThread = newThread(host, "Kiln");
        for (const HostSpan& span : m_result.host)
            entry(R"({{"ph":"X","pid":{},"tid":{},"ts":{},"dur":{},"name":{},"cat":"host"}})", host, hostThread,
                  microseconds(span.start), microseconds(span.end - span.start), jsonText(titleOf(span)));
        for (const QueueTracks& queue : tracksOf(m_result))
            writeQueue(queue);
        writeFlows();
        m_out.print("\n]}}\n");
    }

private:
    static constexpr std::uint32_t host = 1, device = 2;

    template<typename... Args>
    void entry(fmt::format_string<Args...> format, Args&&... args)
    {
        m_out.print(",\n");
        m_out.print(format, std::forward<Args>(args)...);
    }

    std::uint32_t processOf(const Event& event) const
    {
        return m_result.labels[event.label].queue.empty() ? host : device;
    }

    std::uint32_t newThread(std::uint32_t process, const std::string& name)
    {
        const std::uint32_t thread = ++m_lastThread;
        entry(R"({{"ph":"M","pid":{},"tid":{},"name":"thread_name","args":{{"name":{}}}}})", process, thread,
              jsonText(name));
        entry(R"({{"ph":"M","pid":{0},"tid":{1},"name":"thread_sort_index","args":{{"sort_index":{1}}}}})", process,
              thread);
        return thread;
    }

    void writeQueue(const QueueTracks& queue)
    {
        const std::uint32_t process = queue.queue.empty() ? host : device;
        const std::string name = queue.queue.empty() ? "Signals" : "Queue " + queue.queue;
        for (std::size_t row = 0; row < queue.tracks.size(); ++row) {
            const std::uint32_t thread = newThread(process, row == 0 ? name : fmt::format("{} ({})", name, row + 1));
            for (const std::uint32_t i : queue.tracks[row]) {
                const Event& event = m_result.events[i];
                m_threadOf[i] = thread;
                entry(R"({{"ph":"X","pid":{},"tid":{},"ts":{},"dur":{},{}"turn":{},"queued_ns":{},"submit_ns":{}}}}})",
                      process, thread, microseconds(event.started), microseconds(event.duration()),
                      m_labelText[event.label], event.turn, event.queued, event.submitted);
            }
        }
    }

    /// Writes the same waits that awaitedBy() gives for each event, but in one pass.
    void writeFlows()
    {
        std::vector<std::optional<std::size_t>> latest(m_result.labels.size());
        for (std::size_t i = m_result.events.size(); i-- > 0;) {
            if (const std::uint32_t label = m_result.events[i].label; m_result.labels[label].kind == EventKind::Signal)
                latest[label] = i;
        }
        for (std::size_t i = 0; i < m_result.events.size(); ++i) {
            for (const std::uint32_t label : m_result.labels[m_result.events[i].label].after) {
                if (const auto& awaited = latest[label])
                    writeFlow(*awaited, i);
            }
            latest[m_result.events[i].label] = i;
        }
    }

    /// Each end binds to the slice around its time, so it lies in the middle, clear of the neighbours. A viewer refuses
    /// a flow that ends before it starts, which the error between the host's and the device's clock can cause.
    void writeFlow(std::size_t from, std::size_t to)
    {
        const Event &awaited = m_result.events[from], &waiting = m_result.events[to];
        const std::int64_t end = std::midpoint(waiting.started, waiting.ended);
        const std::int64_t start = std::min(std::midpoint(awaited.started, awaited.ended), end);
        if (start < awaited.started)
            return;
        entry(R"({{"ph":"s","pid":{},"tid":{},"ts":{},"id":{},"name":"after","cat":"wait"}})", processOf(awaited),
              m_threadOf[from], microseconds(start), ++m_lastFlow);
        entry(R"({{"ph":"f","bp":"e","pid":{},"tid":{},"ts":{},"id":{},"name":"after","cat":"wait"}})",
              processOf(waiting), m_threadOf[to], microseconds(end), m_lastFlow);
    }

    const RunResult& m_result;
    Stream& m_out;
    std::vector<std::string> m_labelText; ///< a slice's fields, up to the arguments that vary
    std::vector<std::uint32_t> m_threadOf; ///< by event
    std::uint32_t m_lastThread = device; ///< a thread with a process's number would be taken for its main thread
    std::uint64_t m_lastFlow = 0;
};

void writeEventTable(const RunResult& result, Stream& out)
{
    out.print("kind,name,queue,step,bytes,flops,turn,queued_ns,submit_ns,start_ns,end_ns,duration_ns\n");
    for (const HostSpan& span : result.host)
        out.print("{},{},,,,,,,,{},{},{}\n", hostKindName(span.kind), csvText(span.name), span.start, span.end,
                  span.end - span.start);
    const auto known = [](std::uint64_t count) { return count > 0 ? std::to_string(count) : ""; };
    std::vector<std::string> labelText;
    labelText.reserve(result.labels.size());
    for (const EventLabel& label : result.labels)
        labelText.push_back(fmt::format("{},{},{},{},{},{}", eventKindName(label.kind), csvText(label.name),
                                        csvText(label.queue), csvText(placeOfStep(label.path)), known(label.bytes),
                                        known(label.flops)));
    for (const Event& event : result.events)
        out.print("{},{},{},{},{},{},{}\n", labelText.at(event.label), event.turn, event.queued, event.submitted,
                  event.started, event.ended, event.duration());
}

} // namespace

void checkTraceFileName(const std::filesystem::path& path)
{
    if (extensionOf(path) != ".json" && extensionOf(path) != ".csv")
        refuse("Cannot write a trace to {}. End the name in .json for a Chrome trace, or in .csv for a table.",
               path.string());
}

void saveTrace(const std::filesystem::path& path, const RunResult& result, std::string_view deviceName,
               const std::stop_token& stop)
{
    checkTraceFileName(path);
    writeAtomically(path, [&](const ByteSink& sink) {
        Stream out(sink, stop);
        if (extensionOf(path) == ".csv")
            writeEventTable(result, out);
        else
            ChromeTrace(result, out).write(deviceName);
        out.flush();
    });
}

} // namespace kiln
