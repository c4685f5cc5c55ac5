// The Chebyshev polynomial of that degree, at x.
float chebyshev(int degree, float x);
