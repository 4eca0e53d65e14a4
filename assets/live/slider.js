import { button, countUpTo, div, element } from "./dom.js";

const USUAL_T = 0.01;
const showNumber = (value) => (value >= 1e-4 || value === 0 ? String(value) : value.toExponential());

/** The threshold: an FDR level q, or a value t on the method's own scale. Each mode remembers its value. */
export class Slider {
  mode = "q";
  values = { q: 0.05, t: USUAL_T };
  isHeld = false;

  constructor({ onMove, onRelease, onlyStops }) {
    this.onlyStops = onlyStops;
    this.commit = () => {
      this.render();
      onMove();
      onRelease();
    };
    this.range = element("input", { type: "range", min: 0, ariaLabel: "Threshold" });
    // A drag that ends where it began makes no change event.
    this.range.onchange = this.range.onpointerup = this.range.onblur = () => {
      if (this.isHeld) onRelease();
      this.isHeld = false;
    };
    this.range.oninput = () => {
      this.isHeld = true;
      this.values[this.mode] = this.scale.stops[this.range.valueAsNumber];
      this.render();
      onMove();
    };
    this.typed = element("input", { type: "text", ariaLabel: "Threshold value", spellcheck: false });
    this.typed.onchange = () => this.readTyped();
    this.problem = element("span", { className: "problem", role: "alert" });
    this.modes = div("modes");
    this.ticks = div("ticks");
    this.root = div("slider", this.modes, div("track", this.range, this.ticks), this.typed, this.problem);
  }

  get scale() {
    return this.scales[this.mode];
  }

  get threshold() {
    return { mode: this.mode, value: Math.min(this.values[this.mode], this.scale.stops.at(-1)), q: this.values.q };
  }

  setScales(scales) {
    const isSame = scales.t?.label === this.scales?.t?.label; // a t means nothing on another scale
    if (!isSame) this.values.t = USUAL_T;
    this.scales = scales;
    this.setMode(isSame ? this.mode : "q");
  }

  setThreshold({ mode, value, q }) {
    if (this.isHeld || (mode === this.mode && value === this.threshold.value && q === this.values.q)) return;
    Object.assign(this.values, { q }, { [mode]: value });
    this.setMode(mode in this.scales ? mode : "q");
  }

  setMode(mode) {
    this.mode = mode;
    const choose = (name) => {
      this.setMode(name);
      this.modes.querySelector("[aria-pressed=true]").focus();
      this.commit();
    };
    this.modes.replaceChildren(
      ...Object.entries(this.scales).map(([name, { label, help }]) =>
        button(label, () => choose(name), { title: help, ariaPressed: name === mode }),
      ),
    );
    const { stops, ticks } = this.scale;
    this.range.max = stops.length - 1;
    this.ticks.replaceChildren(
      ...ticks.map(([stop, text]) => element("span", { style: `left: ${(100 * stop) / this.range.max}%` }, text)),
    );
    this.render();
  }

  readTyped() {
    const text = this.typed.value.trim().replace(",", ".");
    const value = Number(text.endsWith("%") ? `${text.slice(0, -1).trim()}e-2` : text);
    const largest = this.scale.stops.at(-1);
    if (text && value >= 0 && value <= largest) {
      const stop = this.scale.stops[Math.max(countUpTo(this.scale.stops, value) - 1, 0)];
      this.values[this.mode] = this.onlyStops && this.mode === "t" ? stop : value;
      this.commit();
    } else {
      this.problem.textContent = `Type a number from 0 to ${largest}.`;
    }
  }

  render() {
    const { value } = this.threshold;
    this.range.value = Math.max(countUpTo(this.scale.stops, value) - 1, 0);
    this.range.style.setProperty("--filled", `${(100 * this.range.value) / this.range.max}%`);
    this.typed.value = this.range.ariaValueText = showNumber(value);
    this.problem.textContent = "";
  }
}
