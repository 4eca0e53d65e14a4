"""Getting the first graph ready while the browser is still loading, and then a person's own table."""

import atexit
import gc
import subprocess
import sys
from importlib import import_module
from threading import Lock, Thread
from time import sleep
from types import ModuleType

FIRST_LOOK_SECONDS = 4  # loading more code sooner would slow the first page

_importing = Lock()  # pandas and Numba cannot be imported by two threads at once


def load_frame() -> ModuleType:
    """The frame imports nearly everything, which takes as long as the browser needs to load Streamlit."""
    with _importing:
        return import_module("pages.parts.frame")


def warm_up() -> None:
    gc.set_threshold(50_000)  # importing and compiling make millions of objects, and collect almost none
    Thread(target=_get_ahead, daemon=True).start()


def _get_ahead() -> None:
    """Numba compiles one function at a time and holds the GIL, so on a first launch other processes fill its cache."""
    load_frame()
    from fdrcore.views import first_runs
    from pages.parts.state.compiling import COMPILING

    (drawing := Thread(target=_draw_first_graph, daemon=True)).start()
    while drawing.is_alive() and not COMPILING.started:
        drawing.join(0.1)
    compilers = []
    for kind in first_runs.KINDS if COMPILING.started else ():
        command = [sys.executable, "-m", first_runs.__name__, kind]
        compilers.append(subprocess.Popen(command, stdin=subprocess.DEVNULL, stderr=subprocess.DEVNULL))
        atexit.register(compilers[-1].terminate)
        drawing.join()  # the second starts once the first graph has freed its core
    for compiler in compilers:
        compiler.wait()
    sleep(0 if compilers else FIRST_LOOK_SECONDS)
    for kind in first_runs.KINDS:
        first_runs.first_run(kind)


def _draw_first_graph() -> None:
    """The result is thrown away. What stays is the imports, the compiled code and the layout."""
    from fdrcore.fdr.estimation import estimate_fdr
    from fdrcore.search.learning import learn
    from fdrcore.views.analysis import Analysis
    from fdrcore.views.live.scenes import explore_scene
    from pages.parts.state.benchmarks import benchmark
    from pages.parts.state.work import QUICK_METHOD

    recipe = benchmark()
    result = estimate_fdr(learn(recipe.data, method=QUICK_METHOD))
    explore_scene(Analysis(result, truth=recipe.truth))
