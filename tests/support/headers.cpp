// Gives the shared precompiled header a target that is compiled as the test programs are.
int main() {}
