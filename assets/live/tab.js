// What the dashboard needs of the browser tab on every page. It runs each time that Python's word on the tab changes.

const STORAGE = "fdrcore-tab";
const ASK_AGAIN = 1500; // milliseconds
const DOUBLE_CLICK = { milliseconds: 300, pixels: 4 };

/** One entry in the history for each thing that the user does. A page switch, say, writes the address twice. */
function keepHistoryShort() {
  let hasActed = false;
  for (const type of ["pointerup", "click", "keydown", "change", "drop"]) addEventListener(type, () => (hasActed = true), true);
  addEventListener("popstate", () => (hasActed = false));
  const push = history.pushState.bind(history);
  history.pushState = (...entry) => {
    if (hasActed) push(...entry);
    else history.replaceState(...entry);
    hasActed = false;
  };
}

/** The second click of a double click lands on whatever the first has put there. Keys that start with "repeat-" want it. */
function ignoreSecondClicks() {
  let last = { timeStamp: -Infinity };
  const ignore = (event) => {
    if (!event.isTrusted || !event.detail) return; // from a script or the keyboard
    const near = Math.hypot(event.clientX - last.x, event.clientY - last.y) < DOUBLE_CLICK.pixels;
    const isSecond = event.detail > 1 || (near && event.timeStamp - last.timeStamp < DOUBLE_CLICK.milliseconds);
    const followsButton = last.onButton && isSecond;
    const onButton = event.target.closest('[data-testid="stButton"], [data-testid="stFormSubmitButton"]');
    if (followsButton) {
      event.preventDefault();
      event.stopPropagation();
    } else {
      const repeats = event.target.closest('[class*="st-key-repeat-"]');
      last = { x: event.clientX, y: event.clientY, timeStamp: event.timeStamp, onButton: onButton && !repeats };
    }
  };
  addEventListener("click", ignore, true);
}

/** Storage can be forbidden. The tab then works, but does not survive a reload. */
function stored(value) {
  try {
    if (value) sessionStorage.setItem(STORAGE, JSON.stringify(value));
    return JSON.parse(sessionStorage.getItem(STORAGE));
  } catch {
    return null;
  }
}

/** Streamlit may come back with a new session, which knows nothing of the page on show until something reruns it. */
function onReconnect(act) {
  const [app, state] = [document.querySelector(".stApp"), "data-test-connection-state"];
  new MutationObserver(() => app.getAttribute(state) === "CONNECTED" && act()).observe(app, { attributeFilter: [state] });
}

function setUp() {
  const tab = {};
  keepHistoryShort();
  ignoreSecondClicks();
  onReconnect(() => tab.hello());
  return tab;
}

export default function ({ data, setTriggerValue }) {
  const tab = (globalThis.fdrcoreTab ??= setUp());
  tab.hello = () => setTriggerValue("hello", { ...stored(), time: Date.now() });
  clearInterval(tab.asking);
  if (data.key) {
    stored(data);
  } else {
    tab.asking = setInterval(tab.hello, ASK_AGAIN);
    tab.hello();
  }
}
