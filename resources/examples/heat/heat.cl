// One step of heat spreading in a square plate whose edge is held at 0.
// Neighbours must see the old temperatures, so the new ones go to another buffer.
kernel void diffuse(global const float *now, global float *next, int n, float rate)
{
    int x = get_global_id(0), y = get_global_id(1);
    if (x >= n || y >= n)
        return;

    int i = y * n + x;
    if (x == 0 || y == 0 || x == n - 1 || y == n - 1)
        next[i] = 0.0f;
    else
        next[i] = now[i] + rate * (now[i - 1] + now[i + 1] + now[i - n] + now[i + n] - 4 * now[i]);
}
