import pytest
from streamlit.components.v2.component_manager import BidiComponentManager


@pytest.fixture(autouse=True)
def no_search_for_components(monkeypatch):
    """Each AppTest would look through every installed package for components, which takes longer than its page."""
    monkeypatch.setattr(BidiComponentManager, "discover_and_register_components", lambda *_, **__: None)
