float twice(float x)
{
    return ${TWO} * x;
}
