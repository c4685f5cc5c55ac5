#include "core/ipc/codec.h"

#include "core/ipc/damage.h"
#include "core/ipc/reflection.h"
#include "core/model/any_query.h"
#include "core/model/limits.h"

#include <bit>
#include <cstring>

// Every field of a struct travels, in the order of its declaration and with no name. A number lies as it does in
// memory. A list has its length before it, and an optional or a variant has one byte that tells what follows.

static_assert(std::endian::native == std::endian::little && sizeof(std::size_t) == 8, "Both ends must agree on these.");

namespace kiln::ipc {
namespace {

static_assert(enumeratorCount<Severity>() == 3, "This compiler names an enum's values in an unknown way.");

constexpr std::size_t largestBody = std::size_t{1} << 30;
/// Larger data go between their own memory and the pipe without a copy.
constexpr std::size_t largestCopy = std::size_t{64} << 10;

// The fields that never travel. The session fills them in itself, and must not take them from a worker.
bool isLocal(const auto&, const void*)
{
    return false;
}
bool isLocal(const DriverInfo& driver, const void* field)
{
    return field == &driver.environment;
}
bool isLocal(const DeviceInfo& device, const void* field)
{
    return field == &device.host;
}
bool isLocal(const Parameter& parameter, const void* field)
{
    return field == &parameter.startsAtZero;
}
bool isLocal(const BuildUnit& unit, const void* field)
{
    return field == &unit.repairs;
}
bool isLocal(const BufferResult& buffer, const void* field)
{
    return field == &buffer.otherDevice;
}
bool isLocal(const StepInstance& instance, const void* field)
{
    return field == &instance.path || field == &instance.name || field == &instance.counters;
}
// An aggregate's components may be thousands, and follow from its members.
bool isLocal(const Type& type, const void* field)
{
    return field == &type.components || field == &type.members;
}

/// Any bytes are a valid value of these types, so a list of them travels as one block.
template<typename T>
concept Plain = (std::is_arithmetic_v<T> && !std::is_same_v<T, bool>)
             || OneOf<T, std::byte, Int128, Event, query::Envelope::Bucket>;

template<typename T>
concept Sequence = requires(T list) { list.emplace_back(); } || std::is_same_v<T, std::string>;

class Writer
{
public:
    std::uint64_t size() const { return m_size; }

    /// A small frame goes in one piece. The message must still be there, since large data are not copied.
    void send(const FrameHeader& header, const ByteSink& sink)
    {
        std::memcpy(m_copied.data(), &header, sizeof(header));
        std::size_t done = 0;
        for (const auto& [position, block] : m_blocks) {
            sink(std::span(m_copied).subspan(done, position - done));
            sink(block);
            done = position;
        }
        sink(std::span(m_copied).subspan(done));
    }

    template<typename T>
    void put(const T& value)
    {
        if constexpr (Plain<T> || std::is_same_v<T, bool>) {
            putBytes(&value, sizeof(value));
        } else if constexpr (std::is_enum_v<T>) {
            put(static_cast<std::uint8_t>(value));
        } else if constexpr (std::ranges::range<T>) {
            put(static_cast<std::uint32_t>(value.size()));
            if constexpr (Sequence<T> && Plain<typename T::value_type>) {
                putBytes(value.data(), value.size() * sizeof(value[0]));
            } else {
                for (const auto& item : value)
                    put(item);
            }
        } else if constexpr (requires { *value; }) { // an optional or a shared pointer
            put(static_cast<bool>(value));
            if (value)
                put(*value);
        } else {
            putFields(value);
        }
    }

    template<typename... Forms>
    void put(const std::variant<Forms...>& value)
    {
        put(static_cast<std::uint8_t>(value.index()));
        std::visit([&](const auto& held) { put(held); }, value);
    }

    template<typename First, typename Second>
    void put(const std::pair<First, Second>& value)
    {
        put(value.first);
        put(value.second);
    }

    void put(const Number& number)
    {
        put(number.isInteger());
        number.isInteger() ? put(number.integer()) : put(number.real());
    }

    void put(const Type& type)
    {
        putFields(type);
        type.isAggregate() ? put(type.members) : put(type.components);
    }

    void put(const SharedProperties& properties) { put(properties.all()); }

private:
    void putFields(const auto& value)
    {
        withFields(value, [&](const auto&... fields) { ((isLocal(value, &fields) ? void() : put(fields)), ...); });
    }

    void putBytes(const void* data, std::size_t size)
    {
        const std::span bytes(static_cast<const std::byte*>(data), size);
        m_size += size;
        if (size > largestCopy)
            m_blocks.emplace_back(m_copied.size(), bytes);
        else
            m_copied.insert(m_copied.end(), bytes.begin(), bytes.end());
    }

    std::uint64_t m_size = 0;
    Bytes m_copied = Bytes(sizeof(FrameHeader)); ///< starts with room for the header
    std::vector<std::pair<std::size_t, std::span<const std::byte>>> m_blocks; ///< each with its position in m_copied
};

/// The bytes may be anything, so every length, depth and choice is checked before it is used.
class Reader
{
public:
    Reader(const ByteSource& source, std::uint64_t size)
        : m_source(source)
        , m_unread(size)
    {
    }

    std::uint64_t left() const { return m_unread + m_waiting.size(); }

    template<typename T>
    void get(T& value)
    {
        if constexpr (Plain<T>) {
            getBytes(std::as_writable_bytes(std::span(&value, 1)));
        } else if constexpr (std::is_same_v<T, bool>) {
            value = getChoice(2) == 1;
        } else if constexpr (std::is_enum_v<T>) {
            value = static_cast<T>(getChoice(enumeratorCount<T>()));
        } else if constexpr (std::ranges::range<T>) {
            // Steps and types nest, and each level takes stack.
            demand(++m_depth <= 4 * limits::nesting, "it is nested too deeply");
            getItems(value, take<std::uint32_t>());
            --m_depth;
        } else {
            getFields(value);
        }
    }

    template<typename T>
    void get(std::optional<T>& value)
    {
        if (take<bool>())
            get(value.emplace(T{}));
    }

    template<typename T>
    void get(std::shared_ptr<T>& value)
    {
        if (take<bool>())
            get(*(value = std::make_shared<T>()));
    }

    template<typename... Forms>
    void get(std::variant<Forms...>& value)
    {
        getForm(value, getChoice(sizeof...(Forms)));
    }

    template<typename... Forms>
    void getForm(std::variant<Forms...>& value, std::size_t wanted)
    {
        std::size_t index = 0;
        ((index++ == wanted ? get(value.template emplace<Forms>()) : void()), ...);
    }

    template<typename First, typename Second>
    void get(std::pair<First, Second>& value)
    {
        get(value.first);
        get(value.second);
    }

    void get(Number& number) { number = take<bool>() ? Number(take<Int128>()) : Number(take<double>()); }
    void get(SharedProperties& properties) { properties = SharedProperties(take<std::vector<Property>>()); }

    void get(Type& type)
    {
        getFields(type);
        if (!type.isAggregate())
            return get(type.components);
        get(type.members);
        demand(type.kind != Type::Kind::Array || type.members.size() == 1, "an array has not one type of item");
        // A few bytes can describe an array of thousands, so the cost is counted before it is made.
        const std::uint64_t times = type.kind == Type::Kind::Array ? type.length() : 1;
        for (const Member& member : type.members) {
            if (Int128{times} * member.type.components.size() > limits::components)
                continue; // The type stays opaque.
            for (const Component& component : member.type.components)
                spend(times * (sizeof(Component) + member.name.size() + component.name.size()));
        }
        type = aggregateType(type.kind, type.name, type.size, std::move(type.members));
    }

private:
    static void demand(bool holds, std::string_view otherwise)
    {
        if (!holds)
            throw Damage(otherwise);
    }

    void spend(std::uint64_t bytes) { demand((m_spent += bytes) <= largestBody, "it would take too much memory"); }

    template<typename T>
    T take()
    {
        T value{};
        get(value);
        return value;
    }

    std::uint8_t getChoice(std::size_t count)
    {
        const auto choice = take<std::uint8_t>();
        demand(choice < count, "a field has an unknown value");
        return choice;
    }

    void getFields(auto& value)
    {
        withFields(value, [&](auto&... fields) { ((isLocal(value, &fields) ? void() : get(fields)), ...); });
    }

    /// A damaged frame may claim any length, so memory is taken only in step with what has arrived.
    template<typename List, typename Item = typename List::value_type>
    void getItems(List& list, std::size_t count)
    {
        demand(count <= left() / (Plain<Item> ? sizeof(Item) : 1), "its data have the wrong size");
        if constexpr (!Sequence<List> && !requires { typename List::key_type; }) {
            demand(count == list.size(), "its data have the wrong size");
            for (Item& item : list)
                get(item);
        } else if constexpr (Plain<Item>) {
            list.clear();
            if (count * sizeof(Item) > limits::MiB)
                getItems(list, count / 16);
            const std::size_t arrived = list.size();
            list.resize(count);
            getBytes(std::as_writable_bytes(std::span(list).subspan(arrived)));
        } else {
            list.clear();
            spend(count * sizeof(Item));
            while (count-- > 0) {
                if constexpr (requires { typename List::mapped_type; })
                    list.insert(take<std::pair<typename List::key_type, typename List::mapped_type>>());
                else
                    list.insert(list.end(), take<Item>());
            }
        }
    }

    void getBytes(std::span<std::byte> bytes)
    {
        demand(bytes.size() <= left(), "its data have the wrong size");
        while (!bytes.empty()) {
            if (m_waiting.empty() && bytes.size() > largestCopy) {
                m_unread -= bytes.size();
                return m_source(bytes);
            }
            if (m_waiting.empty()) {
                m_buffer.resize(std::min<std::size_t>(m_unread, largestCopy));
                m_unread -= m_buffer.size();
                m_source(m_waiting = m_buffer);
            }
            const std::size_t count = std::min(bytes.size(), m_waiting.size());
            std::copy_n(m_waiting.data(), count, bytes.data());
            bytes = bytes.subspan(count);
            m_waiting = m_waiting.subspan(count);
        }
    }

    const ByteSource& m_source;
    std::uint64_t m_unread; ///< of the frame's bytes, which the source still has
    Bytes m_buffer;
    std::span<std::byte> m_waiting; ///< the part of the buffer that has not been used
    std::uint64_t m_spent = 0; ///< on lists of structs, which are larger in memory than in the frame
    int m_depth = 0;
};

} // namespace

void encode(std::uint64_t id, const Message& message, const ByteSink& write)
{
    Writer writer;
    std::visit([&](const auto& held) { writer.put(held); }, message);
    const FrameHeader header{.kind = static_cast<std::uint16_t>(message.index()), .id = id, .bodyBytes = writer.size()};
    if (header.bodyBytes > largestBody)
        refuse("More than 1 GiB cannot travel in one message. Put large data in files.");
    writer.send(header, write);
}

Bytes encode(std::uint64_t id, const Message& message)
{
    Bytes frame;
    encode(id, message,
           [&](std::span<const std::byte> piece) { frame.insert(frame.end(), piece.begin(), piece.end()); });
    return frame;
}

Frame decode(const ByteSource& read)
{
    FrameHeader header;
    read(std::as_writable_bytes(std::span(&header, 1)));
    if (header.magic != FrameHeader{}.magic)
        throw Damage("it is not a frame");
    if (header.version != protocolVersion)
        throw Damage("it is from another version of Kiln");
    if (header.bodyBytes > largestBody)
        throw Damage("the frame is too large");
    if (header.kind >= std::variant_size_v<Message>)
        throw Damage("an unknown kind of message");

    Frame frame{header.id};
    Reader reader(read, header.bodyBytes);
    reader.getForm(frame.message, header.kind);
    if (reader.left() > 0)
        throw Damage("its data have the wrong size");
    return frame;
}

} // namespace kiln::ipc
