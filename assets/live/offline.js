import { LiveView } from "./view.js";

// The entry point of the offline page, which has its scene and libraries in the page.
const { scene, cue } = JSON.parse(document.getElementById("live-data").textContent);
const view = new LiveView({ vis: globalThis.vis, plotly: Promise.resolve(globalThis.Plotly) });
document.getElementById("live-view").append(view.root);
view.show(scene);
view.takeCue(cue);
