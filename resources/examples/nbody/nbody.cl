// Stars in a plane, each pulled by all the others. A step is two kernels, since
// no star may move while another still reads its position.

typedef struct {
    float2 position;
    float2 velocity;
    float mass;
} Body;

typedef struct {
    float gravity;
    float softening; // keeps the pull finite at distance 0, so a body need not skip itself
} Physics;

kernel void accelerate(global Body *bodies, int n, Physics physics, float dt)
{
    int i = get_global_id(0);
    float2 here = bodies[i].position;
    float2 pull = 0.0f;
    for (int j = 0; j < n; j++) {
        float2 d = bodies[j].position - here;
        float inverse = rsqrt(dot(d, d) + physics.softening * physics.softening);
        pull += bodies[j].mass * inverse * inverse * inverse * d;
    }
    bodies[i].velocity += physics.gravity * dt * pull;
}

kernel void move(global Body *bodies, float dt)
{
    int i = get_global_id(0);
    bodies[i].position += dt * bodies[i].velocity;
}
