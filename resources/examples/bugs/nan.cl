// Tanks drain at a rate that goes with the root of their level. A step can overshoot the bottom.
kernel void drain(global const float *level, global float *next, float dt)
{
    int i = get_global_id(0);
    float rate = sqrt(level[i]); // found here: the level may be just below 0
    float lowered = level[i] - dt * rate;
    next[i] = lowered;
}
