#define SCALE HALF_OF(1.0f)
