"""Starting the dashboard, and using it as a person would."""

import base64
import io
import os
import re
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple
from urllib.parse import parse_qsl, urlsplit

import numpy as np
from PIL import Image

ROOT = Path(__file__).resolve().parents[2]
PATIENCE = 120_000  # milliseconds: a first run compiles

# Streamlit shows no sign of work between sending a request and the first word of the answer.
WATCH_SOCKET = """{
  const { send } = WebSocket.prototype;
  WebSocket.prototype.send = function (message) {
    window.unanswered = true;
    this.addEventListener("message", () => (window.unanswered = false), { once: true });
    send.call(this, message);
  };
}"""

# True once nothing has been running, loading or out of date for several polls. Time alone would count a stall as calm.
SETTLED = """() => {
  const idle = document.querySelector('[data-test-script-state="notRunning"] [data-testid="stMain"] .page-heading');
  const busy = document.querySelector(
    '[class*="st-key-running-"], [data-stale="true"], [data-testid="stSkeleton"], [data-testid="stFileChipIconSpinner"]'
  );
  const drawing = [...document.querySelectorAll('[class*="st-key-scene-"]')].some((box) => !box.querySelector(".live"));
  if (document.querySelector('[data-testid="stException"]')) return true;
  window.calmPolls = !idle || busy || drawing || window.unanswered ? 0 : window.calmPolls + 1;
  return window.calmPolls > 6;
}"""

PLACE_OF = """(name) => {
  const { network, spec, root } = fdrcore.slots.explore.view.stage.graph;
  const { x, y } = network.canvasToDOM(network.getPosition(spec.names.indexOf(name)));
  return [root.getBoundingClientRect().x + x, root.getBoundingClientRect().y + y];
}"""

POSITIONS = """() => {
  const { network, spec } = fdrcore.slots.explore.view.stage.graph;
  const places = spec.nodes.map(({ id }) => network.getPosition(id));
  return places.map(({ x, y }) => [x / spec.link_length, y / spec.link_length]);
}"""


class Server(NamedTuple):
    process: subprocess.Popen
    url: str


@contextmanager
def serve(*flags, port=0, **environment):
    with socket.socket() as free:
        free.bind(("127.0.0.1", 0))
        port = port or free.getsockname()[1]
    command = [sys.executable, "-m", "fdrcore", f"--port={port}", "--no-browser", *flags]
    process = subprocess.Popen(command, cwd=ROOT, env=os.environ | environment, stdout=subprocess.DEVNULL)
    try:
        while not _listening(port):
            assert process.poll() is None, "The dashboard did not start."
            time.sleep(0.05)
        yield Server(process, f"http://127.0.0.1:{port}/")
    finally:
        process.kill()
        process.wait()


def _listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


class Tab:
    def __init__(self, page, url):
        self.page, self.url = page, url
        self.faults = []
        page.set_default_timeout(30_000)
        page.add_init_script(WATCH_SOCKET)
        page.on("pageerror", lambda error: self.faults.append(f"JavaScript error: {error.stack or error.message}"))
        page.on("request", self._check_request)

    def _check_request(self, request):
        if not request.url.startswith((self.url, "data:", "blob:")):
            self.faults.append(f"Outside request: {request.url}")

    def close(self):
        self.page.close()
        assert not self.faults, self.faults

    def settle(self):
        self.page.evaluate("window.calmPolls = 0")
        self.page.wait_for_function(SETTLED, timeout=PATIENCE, polling=50)
        tracebacks = self.page.get_by_test_id("stException").all_inner_texts()
        assert not tracebacks, tracebacks[0]

    def open(self, path=""):
        self.page.goto(self.url + path)
        self.settle()

    def reload(self):
        self.page.reload()
        self.settle()

    def back(self):
        self.page.go_back()
        self.settle()

    def go(self, title):
        self.page.get_by_test_id("stTopNavLink").filter(has_text=title, visible=True).first.click()
        self.settle()

    def button(self, name):
        return self.page.locator("button, summary").filter(has=self.page.get_by_text(name, exact=True), visible=True)

    def click(self, name):
        self.button(name).first.click()
        self.settle()

    def flip(self, toggle):
        self.page.get_by_test_id("stCheckbox").get_by_text(toggle, exact=True).click()
        self.settle()

    def choose(self, label, option):
        box = self.page.get_by_role("combobox", name=label).first
        box.click()
        box.fill(option)
        self.page.get_by_role("option", name=option).first.click()
        self.settle()

    def enter(self, label, value):
        box = self.page.locator(f'input[aria-label="{label}"]')
        box.fill(str(value))
        box.press("Enter")
        self.settle()

    def upload(self, name, content):
        sidebar = self.page.get_by_test_id("stSidebar")
        if not sidebar.locator("input[type=file]").count():
            self.click("Your data")
        with self.page.expect_response(lambda response: "upload_file" in response.url):
            file = {"name": name, "mimeType": "application/octet-stream", "buffer": content}
            sidebar.locator("input[type=file]").set_input_files(file)
        self.settle()

    def download(self, name):
        with self.page.expect_download(timeout=PATIENCE) as started:
            self.button(name).first.click()
        return started.value.path().read_bytes()

    @property
    def headline(self):
        return self.page.locator(".live .headlines").first.inner_text()

    @property
    def text(self):
        return self.page.get_by_test_id("stMain").inner_text()

    @property
    def counts(self):
        """The number of links that each headline claims."""
        lines = self.page.locator(".live .headline strong").all_inner_texts()
        return [int(line.split()[0].replace("No", "0").replace(",", "")) for line in lines]

    @property
    def legend(self):
        entries = self.page.locator(".live .legend button").all_text_contents()
        return {entry.rstrip("0123456789"): int(re.search(r"\d+$", entry)[0]) for entry in entries}

    @property
    def links(self):
        """The link table, as a row of texts for each heading."""
        headings = self.page.locator(".live .links th").all_inner_texts()
        cells = self.page.locator(".live .links td").all_inner_texts()
        return {heading: cells[column :: len(headings)] for column, heading in enumerate(headings)}

    @property
    def picture(self):
        """The pixels of the graph's links."""
        return self._pixels(".live .network canvas")

    @property
    def dots(self):
        """The pixels of the graph's dots and labels."""
        return self._pixels(".live .overlay")

    def _pixels(self, canvas):
        self.page.evaluate("new Promise((drawn) => requestAnimationFrame(() => requestAnimationFrame(drawn)))")
        address = self.page.locator(canvas).evaluate("(canvas) => canvas.toDataURL()")
        return np.array(Image.open(io.BytesIO(base64.b64decode(address.partition(",")[2])))).astype(int)

    def place_of(self, name):
        """Where a variable of the Explore page is on the screen."""
        return np.array(self.page.evaluate(PLACE_OF, name))

    def drag(self, name, by):
        start = self.place_of(name)
        self.page.mouse.move(*start)
        self.page.mouse.down()
        self.page.mouse.move(*(start + by), steps=4)
        self.page.mouse.up()
        self.settle()

    @property
    def positions(self):
        """Of the Explore page's variables, in the layout's units."""
        return np.array(self.page.evaluate(POSITIONS))

    @property
    def params(self):
        return dict(parse_qsl(urlsplit(self.page.url).query))

    @property
    def threshold(self):
        mode = self.page.locator(".live .modes [aria-pressed=true]").inner_text()[-1]
        return mode, float(self.page.get_by_label("Threshold value").input_value())

    def export(self, name):
        self.button("Export").click()
        content = self.download(name)
        self.page.keyboard.press("Escape")
        return content

    def slider_at(self, share):
        box = self.page.get_by_role("slider", name="Threshold").bounding_box()
        return box["x"] + share * box["width"], box["y"] + box["height"] / 2

    def ask_why(self, one, another):
        self.enter("One variable", one)
        self.enter("Another", another)
        return self.answer

    @property
    def answer(self):
        self.page.wait_for_selector(".live .answer strong")
        return self.page.locator(".live .answer").inner_text()
