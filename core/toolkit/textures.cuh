// Texture and surface objects. The translator follows each from the kernel's parameter, which becomes an image.
// In an @image, the image's type comes first. $0 is the image, $s its sampler, and $t the suffix for the type W.

typedef struct __attribute__((annotate("@handle"))) kiln_image *cudaTextureObject_t, *cudaSurfaceObject_t, *CUtexObject,
    *CUsurfObject;
enum cudaTextureReadMode { cudaReadModeElementType, cudaReadModeNormalizedFloat };
enum cudaSurfaceBoundaryMode { cudaBoundaryModeZero, cudaBoundaryModeClamp, cudaBoundaryModeTrap };

// OpenCL reads and writes four wide channels.
template <typename T> struct kiln_texel {
    static_assert(sizeof(T) == 0, "A texel is a float or an integer of up to 32 bits, or a vector of 2 or 4 of them");
};
#define KILN_TEXEL(T, W, narrowed, ...)                                                                                \
    template <> struct kiln_texel<T> {                                                                                 \
        typedef W Wide;                                                                                                \
        static KILN_OWN T narrow(W v) { return narrowed; }                                                             \
        static KILN_OWN W widen(T v) { return make_##W(__VA_ARGS__); }                                                 \
    };
#define KILN_TEXELS(name, T, W)                                                                                        \
    KILN_TEXEL(T, W, v.x, v, 0, 0, 0) KILN_TEXEL(name##1, W, make_##name##1(v.x), v.x, 0, 0, 0)                        \
    KILN_TEXEL(name##2, W, make_##name##2(v.x, v.y), v.x, v.y, 0, 0)                                                   \
    KILN_TEXEL(name##4, W, make_##name##4(v.x, v.y, v.z, v.w), v.x, v.y, v.z, v.w)
KILN_TEXEL(char, int4, v.x, v, 0, 0, 0)
KILN_TEXELS(char, signed char, int4) KILN_TEXELS(short, short, int4) KILN_TEXELS(int, int, int4)
KILN_TEXELS(uchar, unsigned char, uint4) KILN_TEXELS(ushort, unsigned short, uint4) KILN_TEXELS(uint, unsigned, uint4)
KILN_TEXELS(float, float, float4)

#define KILN_UNPACK(...) __VA_ARGS__
#define KILN_TEXTURE(name, image, place, parameters, arguments)                                                        \
    template <typename W> KILN_AS("@image read_only " image " read_image$t($0, $s, " place ")")                        \
    W kiln_##name(cudaTextureObject_t, KILN_UNPACK parameters);                                                        \
    template <typename T> KILN_OWN T name(cudaTextureObject_t texture, KILN_UNPACK parameters)                         \
    {                                                                                                                  \
        return kiln_texel<T>::narrow(kiln_##name<typename kiln_texel<T>::Wide>(texture, KILN_UNPACK arguments));       \
    }                                                                                                                  \
    template <typename T> KILN_OWN void name(T *to, cudaTextureObject_t texture, KILN_UNPACK parameters)               \
    {                                                                                                                  \
        *to = name<T>(texture, KILN_UNPACK arguments);                                                                 \
    }
KILN_TEXTURE(tex1D, "image1d_t", "$1", (float x), (x))
KILN_TEXTURE(tex2D, "image2d_t", "(float2)($1, $2)", (float x, float y), (x, y))
KILN_TEXTURE(tex3D, "image3d_t", "(float4)($1, $2, $3, 0)", (float x, float y, float z), (x, y, z))
KILN_TEXTURE(tex1DLayered, "image1d_array_t", "(float2)($1, $2)", (float x, int layer), (x, layer))
KILN_TEXTURE(tex2DLayered, "image2d_array_t", "(float4)($1, $2, $3, 0)", (float x, float y, int layer), (x, y, layer))

template <typename W> KILN_AS("@image read_only image1d_buffer_t read_image$t($0, $1)") W kiln_fetch(cudaTextureObject_t, int);
KILN_AS("@image read_only image1d_buffer_t get_image_width($0)") int kiln_length(cudaTextureObject_t);
template <typename T> KILN_OWN T tex1Dfetch(cudaTextureObject_t texture, int x)
{
    typedef typename kiln_texel<T>::Wide W;
    return kiln_texel<T>::narrow(x >= 0 && x < kiln_length(texture) ? kiln_fetch<W>(texture, x) : W{});
}

// Brings a surface's place inside, and tells whether it is to be used. x counts bytes.
KILN_OWN bool kiln_bound(cudaSurfaceObject_t, int4 &at, int bytes, int4 size, cudaSurfaceBoundaryMode mode)
{
    const int x = at.x < 0 ? -1 : at.x / bytes;
    const bool isInside = x >= 0 && x < size.x && at.y >= 0 && at.y < size.y && at.z >= 0 && at.z < size.z;
    if (mode == cudaBoundaryModeTrap && !isInside)
        kiln_fail("that a surface access is inside");
    at = make_int4(min(max(x, 0), size.x - 1), min(max(at.y, 0), size.y - 1), min(max(at.z, 0), size.z - 1), 0);
    return isInside || mode == cudaBoundaryModeClamp;
}
#define KILN_SURFACE(name, image, lanes, extent, parameters, ...)                                                      \
    template <typename W> KILN_AS("@image read_only " image " read_image$t($0, $1" lanes ")")                          \
    W kiln_##name##read(cudaSurfaceObject_t, int4);                                                                    \
    template <typename W> KILN_AS("@image write_only " image " write_image$t($0, $1" lanes ", $2)")                    \
    void kiln_##name##write(cudaSurfaceObject_t, int4, W);                                                             \
    KILN_AS("@image any " image " " extent) int4 kiln_##name##size(cudaSurfaceObject_t);                               \
    template <typename T> KILN_OWN T name##read(cudaSurfaceObject_t surface, KILN_UNPACK parameters,                   \
                                                cudaSurfaceBoundaryMode mode = cudaBoundaryModeTrap)                   \
    {                                                                                                                  \
        typedef typename kiln_texel<T>::Wide W;                                                                        \
        int4 at{__VA_ARGS__};                                                                                          \
        const bool isUsed = kiln_bound(surface, at, sizeof(T), kiln_##name##size(surface), mode);                               \
        return kiln_texel<T>::narrow(isUsed ? kiln_##name##read<W>(surface, at) : W{});                                \
    }                                                                                                                  \
    template <typename T> KILN_OWN void name##read(T *to, cudaSurfaceObject_t surface, KILN_UNPACK parameters,         \
                                                   cudaSurfaceBoundaryMode mode = cudaBoundaryModeTrap)                \
    {                                                                                                                  \
        *to = name##read<T>(surface, __VA_ARGS__, mode);                                                               \
    }                                                                                                                  \
    template <typename T> KILN_OWN void name##write(T value, cudaSurfaceObject_t surface, KILN_UNPACK parameters,      \
                                                    cudaSurfaceBoundaryMode mode = cudaBoundaryModeTrap)               \
    {                                                                                                                  \
        int4 at{__VA_ARGS__};                                                                                          \
        if (kiln_bound(surface, at, sizeof(T), kiln_##name##size(surface), mode))                                               \
            kiln_##name##write(surface, at, kiln_texel<T>::widen(value));                                              \
    }
#define KILN_PLANE "get_image_width($0), get_image_height($0)"
KILN_SURFACE(surf1D, "image1d_t", ".x", "(int4)(get_image_width($0), 1, 1, 0)", (int x), x)
KILN_SURFACE(surf2D, "image2d_t", ".xy", "(int4)(" KILN_PLANE ", 1, 0)", (int x, int y), x, y)
KILN_SURFACE(surf3D, "image3d_t", "", "(int4)(" KILN_PLANE ", get_image_depth($0), 0)", (int x, int y, int z), x, y, z)
KILN_SURFACE(surf2DLayered, "image2d_array_t", "", "(int4)(" KILN_PLANE ", (int)get_image_array_size($0), 0)",
             (int x, int y, int layer), x, y, layer)
