import sys

import pytest

MAIN = sys.modules["__main__"]


@pytest.fixture(autouse=True)
def own_main_module():
    """Streamlit's AppTest leaves the page's script as __main__, which a process spawned later would run again."""
    sys.modules["__main__"] = MAIN
