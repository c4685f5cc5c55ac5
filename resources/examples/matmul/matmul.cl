// c = a × b, for square matrices whose size is a multiple of the tiles'. Press Tune, and look at the Effects tab.
//
// A work-group of GX × GY work-items makes one tile of c, and each of them makes WX × WY of its elements in registers.
// The group walks along a's rows and b's columns in steps of TK, and shares each step's data in local memory.

#define TILE_X (GX * WX)
#define TILE_Y (GY * WY)

kernel __attribute__((reqd_work_group_size(GX, GY, 1)))
void matmul(global const float *restrict a, global const float *restrict b, global float *restrict c, int n)
{
    local float as[TK][TILE_Y + PAD]; // transposed; PAD keeps its writers off one another's memory banks
    local float bs[TK][TILE_X];

    const int x = get_local_id(0), y = get_local_id(1);
    const int left = get_group_id(0) * TILE_X, top = get_group_id(1) * TILE_Y;

    float sums[WY][WX];
    for (int j = 0; j < WY; j++)
        for (int i = 0; i < WX; i++)
            sums[j][i] = 0;

    for (int start = 0; start < n; start += TK) {
        for (int e = y * GX + x; e < TILE_Y * TK; e += GX * GY)
            as[e % TK][e / TK] = a[(top + e / TK) * n + start + e % TK];
        for (int e = y * GX + x; e < TILE_X * TK; e += GX * GY)
            bs[e / TILE_X][e % TILE_X] = b[(start + e / TILE_X) * n + left + e % TILE_X];
        barrier(CLK_LOCAL_MEM_FENCE);

        for (int k = 0; k < TK; k++) {
            float row[WX];
            for (int i = 0; i < WX; i++)
                row[i] = bs[k][x + i * GX];
            for (int j = 0; j < WY; j++) {
                const float factor = as[k][y + j * GY];
                for (int i = 0; i < WX; i++)
                    sums[j][i] += factor * row[i];
            }
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }

    for (int j = 0; j < WY; j++)
        for (int i = 0; i < WX; i++)
            c[(top + y + j * GY) * n + left + x + i * GX] = sums[j][i];
}
