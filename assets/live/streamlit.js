import { element } from "./dom.js";
import { Player } from "./player.js";
import { LiveView } from "./view.js";

// Streamlit mounts this twice for each view: once with the scene, which is large and seldom changes, and once
// with the cue, which is small and carries the conversation with Python. The two meet in a slot that outlives
// them, so that zoom and selection survive reruns and page switches.
const shared = (globalThis.fdrcore ??= { slots: {}, libraries: {} });
const SEND_AGAIN = 3000; // milliseconds
const LOAD_AGAIN = 1000;
const LOOK_AGAIN = 50;

addEventListener("click", holdDownload, true);

/** Adds a script or a style sheet, and tries again until it comes. `read` is called the moment that it has. */
function load(tag, properties, read = () => {}) {
  return new Promise(function attempt(resolve) {
    const onerror = () => {
      node.remove();
      setTimeout(attempt, LOAD_AGAIN, resolve);
    };
    const node = element(tag, { ...properties, onload: () => resolve(read()), onerror });
    document.body.append(node);
  });
}

/** Keeps our own reference: st.plotly_chart overwrites the global. */
function loadLibrary(name, globalName) {
  return (shared.libraries[name] ??= load("script", { src: `libraries/${name}.js` }, () => globalThis[globalName]));
}

/** Without its styles the graph's box takes its size from the canvases that are fitted to it, and doubles in each frame. */
function loadStyles() {
  return (shared.styles ??= load("link", { rel: "stylesheet", href: "libraries/live.css" }));
}

function createView(slot, scene, vis) {
  if (scene.steps) return new Player({ vis });
  const afterFirstPaint = new Promise((resolve) => setTimeout(resolve, 100));
  const plotly = afterFirstPaint.then(() => loadLibrary("plotly", "Plotly"));
  return new LiveView({ vis, plotly, onChange: (report) => send(slot, report) });
}

/** Gestures are sent until Python has heard them. Till then the view is ahead of the work, and a download would be behind. */
function send(slot, { gestures, ...rest }) {
  slot.unheard = { ...rest, gestures: { ...slot.unheard?.gestures, ...gestures }, serial: Math.random() };
  clearInterval(slot.resending);
  const report = () => slot.view.root.isConnected && slot.report?.({ ...slot.unheard, time: performance.now() });
  slot.resending = setInterval(report, SEND_AGAIN);
  report();
}

function holdDownload(event) {
  const button = event.target.closest('[data-testid="stDownloadButton"] button');
  const behind = Object.values(shared.slots).find(({ unheard, view }) => unheard && view.root.isConnected);
  if (!button || !behind) return;
  event.stopPropagation();
  behind.download = button;
}

/** A run gives each download button a new file, and its end drops the old one. The cue may come before the button does. */
function clickAfterRun(button) {
  if (document.querySelector('[data-test-script-state="notRunning"]')) button.click();
  else setTimeout(clickAfterRun, LOOK_AGAIN, button);
}

function deliverCue(slot) {
  const { view, cue } = slot;
  if (cue && cue.heard === slot.unheard?.serial) {
    slot.unheard = null;
    clearInterval(slot.resending);
    if (slot.download) clickAfterRun(slot.download);
    slot.download = null;
  }
  if (view && cue?.scene === slot.sceneId && !slot.unheard) view.takeCue(cue);
}

async function mountScene(slot, { id, scene }, parentElement) {
  const [vis] = await Promise.all([loadLibrary("vis", "vis"), loadStyles()]);
  slot.view ??= createView(slot, scene, vis);
  if (!parentElement.contains(slot.view.root)) parentElement.append(slot.view.root);
  if (id !== slot.sceneId) slot.view.show(scene);
  slot.sceneId = id;
  slot.view.followTheme();
  deliverCue(slot);
}

export default function ({ data, parentElement, setStateValue }) {
  const slot = (shared.slots[data.slot] ??= {});
  if (data.cue) {
    Object.assign(slot, { cue: data.cue, report: (report) => setStateValue("report", report) });
    deliverCue(slot);
  } else {
    mountScene(slot, data, parentElement);
  }
}
