"""Which links in this network can I trust?

Start with `learn` and `estimate_fdr`:

>>> import fdrcore
>>> table = fdrcore.load_network("asia").sample(1000)
>>> links = fdrcore.estimate_fdr(fdrcore.learn(table)).select(q=0.05)
"""

import lazy_loader

__version__ = "0.2.0"

# The names are those of __init__.pyi. Each loads on first use, so `fdrcore --help` does not wait for Numba and pandas.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
