"""How kernels are compiled, and the operations that Numba lacks."""
