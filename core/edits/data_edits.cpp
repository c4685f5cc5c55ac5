#include "core/edits/data_edits.h"

#include "core/edits/buffer_edits.h"
#include "core/edits/guess_values.h"
#include "core/edits/launch_edits.h"
#include "core/formats/data/data_file.h"
#include "core/formats/files.h"
#include "core/model/error.h"
#include "core/model/limits.h"
#include "core/model/params.h"
#include "core/model/text.h"
#include "core/planning/elements.h"
#include "core/planning/launches.h"

namespace kiln {
namespace {

namespace fs = std::filesystem;

bool hasExtension(const fs::path& path, std::initializer_list<std::string_view> extensions)
{
    return contains(extensions, lowerCase(path.extension().string()));
}

/// In the file's own numbers.
Shape shapeOf(const fs::path& path)
{
    BufferLayout layout;
    completeLayout(layout, path);
    return layout.shape;
}

const BufferSpec* bufferGiven(const Workspace& workspace, const Value* argument)
{
    return argument && argument->word() ? findNamed(workspace.buffers, *argument->word()) : nullptr;
}

/// The values that a buffer's file gives to the params of a guessed launch: W and H, or else N.
std::vector<Definition> sizesOf(const BufferSpec& buffer, const Workspace& workspace, const Programs& programs,
                                const FileContext& files)
{
    constexpr std::uint64_t longestText = 4 << 20; // it must be read whole, while the user waits
    BufferLayout layout{.type = elementTypeOf(buffer, workspace, programs)};
    if (const auto* file = std::get_if<Init::File>(&buffer.init.form); file && buffer.shape.empty()) {
        attempt([&] {
            const fs::path path = files.resolve(substitute(file->path, resolveParams(workspace.params)));
            if (!hasExtension(path, {".csv", ".tsv", ".txt"}) || readableSize(path) <= longestText)
                completeLayout(layout, path, {}, file->array);
        });
    }
    const Shape& shape = layout.shape;
    if (shape.size() >= 2 && findNamed(workspace.params, "W") && findNamed(workspace.params, "H"))
        return {{"W", std::to_string(shape[1])}, {"H", std::to_string(shape[0])}};
    if (!shape.empty() && findNamed(workspace.params, "N"))
        return {{"N", std::to_string(layout.count())}};
    return {};
}

/// `earlier` are the buffers before the edit, in which the argument in this `position` was replaced.
void followFile(Workspace& workspace, const Programs& programs, const std::vector<BufferSpec>& earlier,
                const FileContext& files, const LaunchSpec& launch, const KernelInfo& kernel, std::size_t position)
{
    const BufferSpec* given = bufferGiven(workspace, argumentFor(launch, kernel, position));
    const std::vector<Definition> sizes =
        given ? sizesOf(*given, workspace, programs, files) : std::vector<Definition>();
    // A __constant table is not the data, and N of a square is not their number.
    if (kernel.parameters[position].space == AddressSpace::Constant || (sizes.size() == 1 && launch.global.size() > 1))
        return;
    // Params that an earlier file set are no guesses, or they would be renewed, and are known by their values.
    const auto hasSetThem = [&](const BufferSpec& buffer) {
        const std::vector<Definition> set = sizesOf(buffer, workspace, programs, files);
        return !set.empty() && std::ranges::all_of(set, [&](const Definition& size) {
            return findNamed(workspace.params, size.name)->value == size.value;
        });
    };
    bool follows = !launch.guessed.empty() && std::ranges::any_of(earlier, hasSetThem);
    for (std::size_t i = 0; follows && i < kernel.parameters.size(); ++i) {
        const BufferSpec* other = bufferGiven(workspace, argumentFor(launch, kernel, i));
        follows = !other || other == given || !hasSetThem(*other);
    }
    const auto isGuessed = [&](const Definition& size) { return findNamed(workspace.params, size.name)->guessed; };
    if (follows || std::ranges::all_of(sizes, isGuessed)) {
        for (const Definition& size : sizes)
            setParam(workspace, size.name, size.value);
    }
}

} // namespace

std::string pathInWorkspace(const FileContext& files, const fs::path& path)
{
    return (folderOf(path) / path.filename()).lexically_proximate(files.folder);
}

Type elementTypeOf(const BufferSpec& buffer, const Workspace& workspace, const Programs& programs)
{
    const BufferSpec* typed = &buffer;
    for (int depth = 0; typed && typed->type.empty() && !typed->image && depth < limits::nesting; ++depth)
        typed = findNamed(workspace.buffers, typed->parent);
    Type type;
    attempt([&] {
        if (typed)
            type = typed->image ? pixelType(*typed->image)
                                : resolveType(substitute(typed->type, resolveParams(workspace.params)), programs);
    });
    return type;
}

BufferSpec bufferFor(const Workspace& workspace, const LaunchSpec& launch, const KernelInfo& kernel,
                     std::size_t position)
{
    const Parameter& parameter = kernel.parameters.at(position);
    const std::vector<Formula> axes = launch.global.empty() ? std::vector<Formula>{"1024"} : launch.global;
    BufferSpec buffer{.type = parameter.type.name, .shape = {axes.rbegin(), axes.rend()}};
    if (parameter.kind == Parameter::Kind::Image) {
        buffer = guessImage(parameter, {axes}, position + 1);
        buffer.guessed = false;
    } else if (parameter.type.isOpaque()) {
        buffer.type = "uchar";
        buffer.shape.push_back(std::to_string(std::max<std::size_t>(parameter.type.size, 1)));
    }
    const BufferSpec* present = bufferGiven(workspace, argumentFor(launch, kernel, position));
    if (present && !present->shape.empty() && (!buffer.image || present->shape.size() == buffer.shape.size()))
        buffer.shape = present->shape;
    buffer.name = freeBufferName(workspace, parameterName(kernel, position));
    return buffer;
}

ImageFormat formatForFile(const fs::path& path, const ImageFormat& like)
{
    if (const std::optional<ImageFormat> picture = pictureFormat(path)) {
        const bool isDeep = picture->channel.ends_with("16");
        return {picture->order, like.channel.starts_with("signed")     ? "signed_int32"
                                : like.channel.starts_with("unsigned") ? (isDeep ? "unsigned_int16" : "unsigned_int8")
                                                                       : picture->channel};
    }
    if (!hasExtension(path, {".npy"}))
        return hasExtension(path, {".bin", ".raw"}) ? like : ImageFormat{"R", like.channel};
    const Shape shape = shapeOf(path);
    const std::uint64_t lanes = shape.size() > 1 ? shape.back() : 1;
    return {lanes == 3 || lanes == 4 ? "RGBA" : lanes == 2 ? "RG" : "R", like.channel};
}

BufferSpec bufferOfFile(const Workspace& workspace, const FileContext& files, const fs::path& path,
                        const KernelInfo* kernel, std::optional<std::size_t> position)
{
    readableSize(path);
    if (!isDataFile(path))
        refuse("{} is no data file that Kiln reads. Those end in .{}.", path.filename().string(),
               fmt::join(dataFileExtensions(false), ", ."));
    // A damaged file is refused here if its header shows it. Text has none, and would take long to read. An
    // archive may need its array chosen first.
    if (!hasExtension(path, {".csv", ".tsv", ".txt", ".bin", ".raw", ".npz"}))
        shapeOf(path);
    const bool isPicture = pictureFormat(path).has_value();
    const Parameter* parameter = kernel && position ? &kernel->parameters.at(*position) : nullptr;
    if (kernel && !position && isPicture) {
        const auto rank = [](const Parameter& p) { return p.kind != Parameter::Kind::Image ? 0 : p.readOnly ? 2 : 1; };
        const auto best = std::ranges::max_element(kernel->parameters, {}, rank);
        parameter = best != kernel->parameters.end() && rank(*best) > 0 ? &*best : nullptr;
    }
    BufferSpec buffer{.name = freeBufferName(workspace, path.stem().string()),
                      .init = {Init::File{pathInWorkspace(files, path)}}};
    if (parameter && parameter->kind == Parameter::Kind::Image) {
        const BufferSpec guess = guessImage(*parameter, {}, 0);
        buffer.image = formatForFile(path, guess.image.value_or(ImageFormat()));
        buffer.isArray = position && guess.isArray;
    } else if (parameter && !parameter->type.isOpaque()) {
        buffer.type = parameter->type.name;
    } else if (hasExtension(path, {".bin", ".raw"})) {
        buffer.type = "uchar";
    }
    return buffer;
}

void putBuffer(Workspace& workspace, const Programs& programs, const FileContext& files, const std::string& name,
               BufferSpec buffer)
{
    const std::vector<BufferSpec> earlier = workspace.buffers;
    const BufferSpec* old = name.empty() ? nullptr : findNamed(earlier, name);
    buffer.guessed = old && old->guessed;
    if (old && *old == buffer)
        return;
    buffer.guessed = false;
    if (!old) {
        checkBufferName(workspace, buffer.name);
        workspace.buffers.push_back(std::move(buffer));
        return;
    }
    renameBuffer(workspace, programs, name, buffer.name);
    *findNamed(workspace.buffers, buffer.name) = buffer;
    for (const LaunchEntry& entry : launchesOf(workspace)) {
        const KernelInfo* kernel = kernelOf(*entry.launch, programs);
        for (std::size_t i = 0; kernel && old->init != buffer.init && i < kernel->parameters.size(); ++i) {
            const Value* value = argumentFor(*entry.launch, *kernel, i);
            if (value && namesBuffer(*value, &kernel->parameters[i], workspace) && *value->word() == buffer.name)
                followFile(workspace, programs, earlier, files, *entry.launch, *kernel, i);
        }
    }
}

void bindBuffer(Workspace& workspace, const Programs& programs, const FileContext& files, std::size_t launchNumber,
                std::size_t position, const std::string& name)
{
    LaunchSpec& launch = launchAt(workspace, launchNumber);
    const KernelInfo* kernel = kernelOf(launch, programs);
    if (!kernel || position >= kernel->parameters.size())
        return;
    const BufferSpec* old = bufferGiven(workspace, argumentFor(launch, *kernel, position));
    setArgument(launch, *kernel, position, {name});
    followFile(workspace, programs, workspace.buffers, files, launch, *kernel, position);
    if (old && old->guessed && usesOfBuffer(workspace, programs, old->name).empty())
        removeBuffer(workspace, std::string(old->name));
}

} // namespace kiln
