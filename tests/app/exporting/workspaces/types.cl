typedef enum { SOLID, FLUID } State;
typedef struct { float3 pos; State state; short near[2]; union { int id; float mass; } tag; } Cell;
typedef struct __attribute__((packed)) { char flag; double weight; ushort count; } Packed;

kernel void cells(global Cell* out, Cell given, float4 scale, global Packed* packed)
{
    global Cell* cell = out + get_global_id(0);
    *cell = given;
    cell->pos *= scale.xyz;
    cell->tag.mass += packed->weight;
}
