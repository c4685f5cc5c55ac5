// An application for the recorder's tests and benchmark. Its first argument names what it does, and it prints its
// results. It takes the first GPU, or else the first device.

#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/cl.h>

#include <dlfcn.h>

#include <array>
#include <chrono>
#include <csignal>
#include <fstream>
#include <functional>
#include <iostream>
#include <map>
#include <numeric>
#include <thread>
#include <vector>

namespace {

constexpr std::size_t count = 4096;

const char* const source = R"(#include "factor.h"
kernel void scale(global int *values) { values[get_global_id(0)] *= FACTOR; }
kernel void add(global int *to, global const int *from, int more) { int i = get_global_id(0); to[i] += from[i] + more; }
typedef int amount;
kernel void spin(global int *values, amount turns) { uint x = values[get_global_id(0)];
    for (int k = 0; k < turns; k++) x = x * 1664525 + (x >> 7); values[get_global_id(0)] = x; }
kernel void shrink(read_only image2d_t in, sampler_t sampler, write_only image2d_t out, local float *unused, global int *none)
{ int2 at = (int2)(get_global_id(0), get_global_id(1)); write_imagef(out, at, read_imagef(in, sampler, convert_float2(2 * at) + 1)); }
)";

template<typename Value>
cl_int setArgument(cl_kernel kernel, cl_uint position, const Value& value)
{
    return clSetKernelArg(kernel, position, sizeof(Value),
                          &value); // NOLINT(bugprone-sizeof-expression): may be a handle
}

struct Application
{
    explicit Application(cl_command_queue_properties properties = 0)
    {
        std::array<cl_platform_id, 8> platforms{};
        clGetPlatformIDs(platforms.size(), platforms.data(), nullptr);
        for (const cl_device_type type : {cl_device_type{CL_DEVICE_TYPE_GPU}, cl_device_type{CL_DEVICE_TYPE_ALL}}) {
            for (cl_platform_id platform : platforms) {
                if (platform && !device && clGetDeviceIDs(platform, type, 1, &device, nullptr) != CL_SUCCESS)
                    device = nullptr;
            }
        }
        context = clCreateContext(nullptr, 1, &device, nullptr, nullptr, nullptr);
        queue = clCreateCommandQueue(context, device, properties, nullptr);
    }

    cl_program fromSource(const char* text = source) const
    {
        return clCreateProgramWithSource(context, 1, &text, nullptr, nullptr);
    }

    /// The folder "headers" must have factor.h.
    static cl_program built(cl_program program)
    {
        clBuildProgram(program, 0, nullptr, "-I headers -DBASE=1", nullptr, nullptr);
        return program;
    }

    cl_kernel kernel(const char* name)
    {
        program = program ? program : built(fromSource());
        return clCreateKernel(program, name, nullptr);
    }

    cl_mem buffer(cl_mem_flags flags = 0, std::size_t size = count) const
    {
        std::vector<int> values(size);
        std::iota(values.begin(), values.end(), 0);
        return clCreateBuffer(context, flags | CL_MEM_COPY_HOST_PTR, size * sizeof(int), values.data(), nullptr);
    }

    template<typename... Arguments>
    void launch(cl_kernel kernel, std::size_t size, const Arguments&... arguments) const
    {
        [[maybe_unused]] cl_uint position = 0;
        (setArgument(kernel, position++, arguments), ...);
        clEnqueueNDRangeKernel(queue, kernel, 1, nullptr, &size, nullptr, 0, nullptr, nullptr);
    }

    long sum(cl_mem memory) const
    {
        std::vector<int> values(count);
        clEnqueueReadBuffer(queue, memory, CL_TRUE, 0, count * sizeof(int), values.data(), 0, nullptr, nullptr);
        return std::accumulate(values.begin(), values.end(), 0L);
    }

    long scaleOnce()
    {
        cl_mem values = buffer();
        launch(kernel("scale"), count, values);
        return sum(values);
    }

    cl_device_id device = nullptr;
    cl_context context = nullptr;
    cl_command_queue queue = nullptr;
    cl_program program = nullptr;
};

/// Launch 1 takes two sub-buffers that overlap, and the host changes an input before launch 3.
void pipeline()
{
    Application app;
    cl_mem all = app.buffer(), other = app.buffer(CL_MEM_HOST_WRITE_ONLY);
    const auto part = [&](std::size_t first) {
        const cl_buffer_region region{first * sizeof(int), 2048 * sizeof(int)};
        return clCreateSubBuffer(all, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, nullptr);
    };
    cl_kernel add = app.kernel("add");
    app.launch(app.kernel("scale"), count, all);
    app.launch(add, 1024, part(1024), part(2048), 1);
    app.launch(add, count, all, other, 2);
    const int seven = 7;
    clEnqueueWriteBuffer(app.queue, other, CL_TRUE, 0, sizeof(seven), &seven, 0, nullptr, nullptr);
    app.launch(add, count, all, other, 3);
    std::cout << app.sum(all) << "\n";
}

void images()
{
    Application app;
    const auto image = [&](std::size_t side) {
        std::vector<float> pixels(4 * side * side);
        std::iota(pixels.begin(), pixels.end(), 0.0F);
        const cl_image_format format{CL_RGBA, CL_FLOAT};
        cl_image_desc layout{};
        layout.image_type = CL_MEM_OBJECT_IMAGE2D;
        layout.image_width = side;
        layout.image_height = side / 2;
        return clCreateImage(app.context, CL_MEM_COPY_HOST_PTR, &format, &layout, pixels.data(), nullptr);
    };
    cl_kernel kernel = app.kernel("shrink");
    setArgument(kernel, 0, image(32));
    setArgument(kernel, 1, clCreateSampler(app.context, CL_FALSE, CL_ADDRESS_CLAMP, CL_FILTER_LINEAR, nullptr));
    setArgument(kernel, 2, image(16));
    clSetKernelArg(kernel, 3, 64, nullptr);
    setArgument(kernel, 4, cl_mem{});
    const std::array<std::size_t, 2> size{16, 8};
    std::cout << clEnqueueNDRangeKernel(app.queue, kernel, 2, nullptr, size.data(), nullptr, 0, nullptr, nullptr)
              << "\n";
    clFinish(app.queue);
}

void sharedMemory()
{
    Application app;
    auto* values = static_cast<int*>(clSVMAlloc(app.context, CL_MEM_READ_WRITE, count * sizeof(int), 0));
    const int five = 5;
    clEnqueueSVMMemFill(app.queue, values, &five, sizeof(five), count * sizeof(int), 0, nullptr, nullptr);
    cl_kernel kernel = app.kernel("scale");
    clSetKernelArgSVMPointer(kernel, 0, values + 3);
    app.launch(kernel, 64);
    clEnqueueSVMMap(app.queue, CL_TRUE, CL_MAP_READ, values, count * sizeof(int), 0, nullptr, nullptr);
    std::cout << values[2] << " " << values[3] << "\n";
}

void linked()
{
    Application app;
    const std::array parts{
        app.fromSource("int twice(int x) { return 2 * x; }"),
        app.fromSource("int twice(int x);\nkernel void scale(global int *a) { a[get_global_id(0)] = twice(3); }")};
    for (cl_program part : parts)
        clCompileProgram(part, 0, nullptr, "", 0, nullptr, nullptr, nullptr, nullptr);
    app.program = clLinkProgram(app.context, 0, nullptr, "", parts.size(), parts.data(), nullptr, nullptr, nullptr);
    std::cout << app.scaleOnce() << "\n";
}

/// Keeps its binary in the file "cache".
void cached()
{
    Application app;
    std::ifstream file("cache", std::ios::binary);
    std::vector<unsigned char> binary(std::istreambuf_iterator<char>(file), {});
    std::size_t size = binary.size();
    if (const unsigned char* bytes = binary.data(); size > 0) {
        app.program =
            Application::built(clCreateProgramWithBinary(app.context, 1, &app.device, &size, &bytes, nullptr, nullptr));
    } else {
        app.program = Application::built(app.fromSource());
        clGetProgramInfo(app.program, CL_PROGRAM_BINARY_SIZES, sizeof(size), &size, nullptr);
        binary.resize(size);
        clGetProgramInfo(app.program, CL_PROGRAM_BINARIES, sizeof(bytes), &(bytes = binary.data()), nullptr);
        std::ofstream("cache", std::ios::binary).write(reinterpret_cast<const char*>(bytes), std::ssize(binary));
    }
    std::cout << app.scaleOnce() << "\n";
}

/// Prints all that could give the recorder away.
void mistakes()
{
    Application app;
    cl_kernel kernel = app.kernel("add");
    cl_event event = nullptr;
    std::cout << setArgument(kernel, 2, 1.5) << " "
              << clEnqueueNDRangeKernel(app.queue, kernel, 1, nullptr, &count, nullptr, 0, nullptr, &event) << " "
              << event;
    cl_int error = 0;
    std::cout << " " << clCreateKernel(app.program, "absent", &error) << " " << error << "\n";
    const std::array<cl_queue_properties, 1> none{};
    for (cl_command_queue queue :
         {app.queue, clCreateCommandQueueWithProperties(app.context, app.device, none.data(), nullptr)}) {
        cl_command_queue_properties properties = 0;
        std::size_t listBytes = 0;
        cl_ulong time = 0;
        clGetCommandQueueInfo(queue, CL_QUEUE_PROPERTIES, sizeof(properties), &properties, nullptr);
        clGetCommandQueueInfo(queue, CL_QUEUE_PROPERTIES_ARRAY, 0, nullptr, &listBytes);
        clEnqueueMarkerWithWaitList(queue, 0, nullptr, &event);
        clWaitForEvents(1, &event);
        std::cout << properties << " " << listBytes << " "
                  << clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_END, sizeof(time), &time, nullptr) << "\n";
    }
    // A search from here passes the recorder first, so it finds the same dlsym as this program calls.
    std::cout << (dlsym(RTLD_NEXT, "dlsym") == reinterpret_cast<void*>(&dlsym)) << "\n";
}

void threads()
{
    const Application first; // Not every driver may be started by several threads at once.
    std::array<long, 4> sums{};
    std::vector<std::jthread> all;
    all.reserve(sums.size());
    for (long& sum : sums) {
        all.emplace_back([&sum] {
            Application app;
            for (int turn = 0; turn < 50; ++turn)
                sum += app.scaleOnce();
        });
    }
    all.clear();
    std::cout << std::reduce(sums.begin(), sums.end()) << "\n";
}

void gated()
{
    Application app;
    cl_event gate = clCreateUserEvent(app.context, nullptr);
    cl_mem values = app.buffer();
    clEnqueueBarrierWithWaitList(app.queue, 1, &gate, nullptr);
    app.launch(app.kernel("scale"), count, values);
    clSetUserEventStatus(gate, CL_COMPLETE);
    std::cout << app.sum(values) << "\n";
}

void wasteful()
{
    Application app;
    cl_mem values = app.buffer();
    for (int build = 0; build < 2; ++build) {
        app.program = nullptr;
        cl_kernel kernel = app.kernel("spin");
        for (int turn = 0; turn < 100; ++turn) {
            app.launch(kernel, 1, values, 1);
            app.sum(values);
        }
        std::this_thread::sleep_for(std::chrono::milliseconds(50));
    }
}

void large()
{
    Application app;
    cl_mem values = app.buffer(0, 1 << 18);
    for (int turn = 0; turn < 5; ++turn)
        app.launch(app.kernel("scale"), count, values);
    std::cout << app.sum(values) << "\n";
}

void killed()
{
    Application().scaleOnce();
    std::raise(SIGKILL);
}

/// For half a minute, unless it is stopped.
void steady()
{
    Application app;
    for (int turn = 0; turn < 1500; ++turn) {
        app.scaleOnce();
        std::this_thread::sleep_for(std::chrono::milliseconds(20));
    }
}

/// Prints the nanoseconds that a launch takes, with a wait after each batch. With `hasEvents` it times each itself.
void loop(int launches, int batch, int turns, std::size_t items, bool hasEvents)
{
    Application app(hasEvents ? CL_QUEUE_PROFILING_ENABLE : 0);
    cl_kernel kernel = app.kernel("spin");
    cl_mem values = app.buffer(0, items);
    app.launch(kernel, items, values, turns);
    clFinish(app.queue);
    std::vector<cl_event> events(hasEvents ? batch : 0);
    const auto start = std::chrono::steady_clock::now();
    for (int done = 0; done < launches; done += batch) {
        for (int i = 0; i < batch; ++i) {
            setArgument(kernel, 0, values);
            setArgument(kernel, 1, turns);
            clEnqueueNDRangeKernel(app.queue, kernel, 1, nullptr, &items, nullptr, 0, nullptr,
                                   hasEvents ? &events[i] : nullptr);
        }
        clFinish(app.queue);
        for (cl_event event : events) {
            cl_ulong time = 0;
            for (cl_profiling_info name = CL_PROFILING_COMMAND_QUEUED; name <= CL_PROFILING_COMMAND_END; ++name)
                clGetEventProfilingInfo(event, name, sizeof(time), &time, nullptr);
            clReleaseEvent(event);
        }
    }
    std::cout << std::chrono::duration<double, std::nano>(std::chrono::steady_clock::now() - start).count() / launches
              << "\n";
}

} // namespace

int main(int argc, char** argv)
{
    const std::map<std::string, std::function<void()>> scenes{
        {"scale", [] { std::cout << Application().scaleOnce() << "\n"; }},
        {"pipeline", pipeline},
        {"images", images},
        {"svm", sharedMemory},
        {"linked", linked},
        {"cached", cached},
        {"mistakes", mistakes},
        {"threads", threads},
        {"gated", gated},
        {"wasteful", wasteful},
        {"large", large},
        {"killed", killed},
        {"steady", steady},
        {"loop",
         [&] { loop(std::atoi(argv[2]), std::atoi(argv[3]), std::atoi(argv[4]), std::atoi(argv[5]), argc > 6); }}};
    const auto scene = scenes.find(argc > 1 ? argv[1] : "");
    if (scene == scenes.end())
        return 2;
    scene->second();
}
