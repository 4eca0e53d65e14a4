import shutil
import subprocess
import sys
from pathlib import Path

from fdrcore.kernels.jit import compiler

CALLEE = "from fdrcore.kernels.jit.compiler import inner\n@inner\ndef value():\n    return {}\n"
CALLER = """from fdrcore.kernels.callee import value
from fdrcore.kernels.jit.compiler import kernel
@kernel
def answer():
    return value()
"""


def test_the_disk_cache_is_reused_until_a_callee_in_another_file_changes_or_it_is_damaged(tmp_path):
    kernels = tmp_path / "fdrcore" / "kernels"
    (kernels / "jit").mkdir(parents=True)
    for package in (kernels / "jit", kernels, kernels.parent):
        (package / "__init__.py").touch()
    shutil.copy(Path(compiler.__file__), kernels / "jit")
    (kernels / "caller.py").write_text(CALLER)

    def answer_and_cache_hits():
        script = "from fdrcore.kernels.caller import answer; print(answer(), len(answer.stats.cache_hits))"
        return subprocess.check_output([sys.executable, "-B", "-c", script], cwd=tmp_path, text=True).split()

    (kernels / "callee.py").write_text(CALLEE.format(1))
    assert [answer_and_cache_hits(), answer_and_cache_hits()] == [["1", "0"], ["1", "1"]]
    (kernels / "callee.py").write_text(CALLEE.format(2))
    assert answer_and_cache_hits() == ["2", "0"]
    for pattern, length in (("*.nbi", 0), ("*.nbc", 100)):
        for path in kernels.rglob(pattern):
            path.write_bytes(path.read_bytes()[:length])
        assert answer_and_cache_hits() == ["2", "0"]
    assert answer_and_cache_hits() == ["2", "1"]
