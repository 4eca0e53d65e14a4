"""Getting the first graph ready while the browser is still loading."""

import gc
from importlib import import_module
from threading import Lock, Thread
from types import ModuleType

_importing = Lock()  # pandas and Numba cannot be imported by two threads at once


def load_frame() -> ModuleType:
    """The frame imports nearly everything, which takes as long as the browser needs to load Streamlit."""
    with _importing:
        return import_module("pages.parts.frame")


def warm_up() -> None:
    gc.set_threshold(50_000)  # importing and compiling make millions of objects, and collect almost none
    Thread(target=_draw_first_graph, daemon=True).start()


def _draw_first_graph() -> None:
    """The result is thrown away. What stays is the imports, the compiled code and the layout."""
    load_frame()
    from fdrcore.fdr.estimation import estimate_fdr
    from fdrcore.search.learning import learn
    from fdrcore.views.analysis import Analysis
    from fdrcore.views.live.scenes import explore_scene
    from pages.parts.state.benchmarks import benchmark
    from pages.parts.state.work import QUICK_METHOD

    recipe = benchmark()
    result = estimate_fdr(learn(recipe.data, method=QUICK_METHOD))
    explore_scene(Analysis(result, truth=recipe.truth))
