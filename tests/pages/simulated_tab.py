"""The dashboard without a browser, which is quick enough to try every option."""

import json
import time

from streamlit.testing.v1 import AppTest

from fdrcore.paths import DASHBOARD


class SimulatedTab:
    def __init__(self, **params):
        self.app = AppTest.from_string("import app\napp.main()", default_timeout=120)
        self.visit(**params)

    def settle(self):
        while self.app.run().get("progress"):
            time.sleep(0.02)
        assert not self.app.exception, (self.app.exception[0].message, self.app.exception[0].stack_trace[-3:])

    def visit(self, **params):
        self.app.query_params = {name: str(value) for name, value in params.items()}
        self.settle()

    def go(self, page):
        self.app.switch_page(DASHBOARD / "pages" / f"{page}.py")
        self.settle()

    def widget(self, label):
        kinds = ("button", "selectbox", "number_input", "toggle", "text_input", "multiselect", "file_uploader")
        widgets = (one for kind in (*kinds, "segmented_control") for one in getattr(self.app, kind))
        return next(one for one in widgets if one.label.startswith(label))

    def set(self, label, value):
        self.widget(label).set_value(value)
        self.settle()

    def click(self, label):
        self.set(label, True)

    def upload(self, name, content, field="Table, network"):
        if field == "Table, network" and not self.app.sidebar.file_uploader:
            self.set("Data", "Your data")
        file = name, content, "application/octet-stream"
        self.set(field, [file] if self.widget(field).accept_multiple_files else file)

    def open_data_tab(self, title):
        self.go("data")
        self.app.session_state["data-tab"] = title
        self.settle()

    @property
    def session(self):
        return self.app.session_state.session

    @property
    def work(self):
        return self.session.work

    @property
    def address(self):
        return {name: value if isinstance(value, str) else value[-1] for name, value in self.app.query_params.items()}

    def _sent(self, part):
        sent = (json.loads(component.proto.json) for component in self.app.get("bidi_component"))
        return next(data[part] for data in sent if part in data)

    @property
    def scene(self):
        return self._sent("scene")

    @property
    def cue(self):
        return self._sent("cue")

    @property
    def q_values(self):
        return self.scene["series"][0]["q"]

    @property
    def text(self):
        return " ".join(element.proto.body for element in self.app.get("html") if "<style" not in element.proto.body)
