import { Chart } from "./chart.js";
import { countUpTo, div, element, readTheme, swatch } from "./dom.js";
import { PicturePanel } from "./pictures.js";
import { Slider } from "./slider.js";
import { Stage } from "./stage.js";
import { LinkTable } from "./table.js";
import { WhyPanel } from "./why.js";

const ROUNDING = 1e-12; // as in FdrResult: a link's own p-value, typed in, keeps that link
const NO_LINK = {
  verdict: "No link.",
  sentence: "The search did not keep this pair at any threshold. The dashboard can say why; this page holds no data to test.",
};
const LOWEST = -1e300; // as in scenes.py: where assumed links are on the scale

/**
 * A slider, and a graph, charts and a table that follow it. It only filters and draws: every number
 * comes ready in a scene from fdrcore/views/live/scenes.py.
 *
 * `plotly` is a promise, so that the graph need not wait for it. `onChange` hears of each finished
 * gesture; without it "why?" has only the answers that the scene brings.
 */
export class LiveView {
  charts = [];
  cue = {};

  constructor({ vis, plotly, onChange }) {
    Object.assign(this, { plotly, onChange });
    const onSelect = (variables) => this.select(variables);
    this.slider = new Slider({
      onMove: () => this.follow(),
      onRelease: () => this.settle({ threshold: this.slider.threshold }),
      onlyStops: !onChange, // nobody could work out the estimate at another t
    });
    this.stage = new Stage(vis, {
      onSelect,
      onMove: () => this.report({ moved: { ...this.stage.graph.moved } }),
      onHide: (hidden) => this.report({ hidden }),
      onFullScreen: () => this.toggleFullScreen(),
    });
    this.why = new WhyPanel(onSelect, Boolean(onChange));
    this.pictures = new PicturePanel(() => onSelect([]));
    this.table = new LinkTable(onSelect);
    this.headlines = element("div", { className: "headlines", role: "status" });
    this.side = div("side", this.why.root, this.pictures.root);
    this.root = div("live", this.headlines, this.slider.root, div("body", this.stage.root, this.side), this.table.root);
    this.root.ontransitionend = ({ target }) => target === this.root && this.followTheme();
  }

  show(scene) {
    this.scene = scene;
    this.cue = {};
    this.root.dataset.layout = scene.layout;
    this.root.style.setProperty("--more-headlines", scene.series.length - 1);
    this.stage.root.hidden = !scene.graph;
    this.table.root.hidden = !scene.table;
    this.why.root.hidden = !scene.table || !(this.onChange || scene.answers);
    this.slider.setScales(scene.scales);
    if (scene.graph) this.stage.load(scene.graph);
    if (scene.table) {
      this.table.load(scene.table, scene.graph.edges);
      this.why.load(scene.graph.names, scene.unsearched);
    }
    this.charts.forEach((chart) => chart.remove());
    this.charts = scene.charts.map((chart) => new Chart(chart));
    this.side.append(...this.charts.map((chart) => chart.root));
    this.theme = null;
    this.followTheme();
    this.follow();
    this.showSelection();
  }

  /**
   * The state of the work (threshold, moved, hidden), and what Python worked out for it: an answer, the claims at
   * a typed t, a note, and marks for the ends of links.
   */
  takeCue(cue) {
    this.cue = cue;
    this.slider.setThreshold(cue.threshold);
    if (cue.moved) this.stage.setMoved(cue.moved);
    if (cue.hidden) this.stage.setHidden(cue.hidden);
    this.stage.graph.setDotSizes(cue.sizes);
    this.why.explain(cue.answer);
    this.follow();
    this.showSelection();
  }

  followTheme() {
    const theme = readTheme(this.root);
    if (JSON.stringify(theme) === JSON.stringify(this.theme)) return;
    this.theme = this.stage.graph.theme = theme;
    this.stage.graph.update();
    this.charts.forEach((chart) => chart.render(this.plotly, theme));
  }

  /** One frame of a drag. */
  follow() {
    const { series, graph } = this.scene;
    const { mode, value } = this.slider.threshold;
    this.counts = series.map(({ q, log_t }) =>
      mode === "t" && log_t ? countUpTo(log_t, Math.max(Math.log(value), LOWEST) + ROUNDING) : countUpTo(q, this.slider.values.q),
    );
    const cue = this.cue.threshold?.mode === mode && this.cue.threshold.value === value ? this.cue : {};
    this.showHeadlines(cue);
    this.charts.forEach((chart) => chart.follow(this.counts));
    if (!graph) return;
    const looks = graph.edges.map((edge) => graph.kinds[edge.kind][this.keepersOf(edge)]);
    // An added or dropped link is also true, false or missed, and the legend's totals must be the headline's.
    const plain = graph.compared && graph.edges.map((edge) => graph.kinds[edge.kind][3 * (this.keepersOf(edge) & 1)]);
    this.stage.draw(looks, cue.ends ?? (mode === "q" ? this.endsAt(value) : graph.ends), plain);
  }

  /** The marks that hold at every threshold, and those whose q-value has been reached. */
  endsAt(q) {
    const { ends, steps } = this.scene.graph;
    if (!steps?.length) return ends;
    const marks = structuredClone(ends);
    for (const [from, rank, end, mark] of steps) if (from <= q) (marks[rank] ??= ["", ""])[end] = mark;
    return marks;
  }

  /** A link's look depends on its kind and on which series keep it: bit i stands for series i. */
  keepersOf({ ranks }) {
    return ranks.reduce((bits, rank, i) => bits | ((rank !== null && rank < this.counts[i]) << i), 0);
  }

  showHeadlines(cue) {
    const { mode, value } = this.slider.threshold;
    const stop = mode === "t" ? this.slider.scale.stops.indexOf(value) : -1;
    const lines = this.scene.series.map(({ key, claims, claims_at_t, outcomes }, i) => {
      const [headline, rate] =
        mode === "t" && claims_at_t ? (claims_at_t[stop] ?? cue.claims?.[i] ?? ["…"]) : claims[this.counts[i]];
      const name = key && element("span", { className: "key" }, swatch(key), key.label);
      const rest = [rate, outcomes?.[this.counts[i]], i === 0 && cue.note].filter(Boolean).join(" ");
      return div("headline", name, element("strong", {}, headline), element("span", {}, rest));
    });
    this.headlines.replaceChildren(...lines);
  }

  select(variables) {
    this.stage.graph.selected = variables;
    this.stage.graph.update();
    this.settle();
  }

  settle(gestures) {
    this.showSelection();
    this.report(gestures);
  }

  showSelection() {
    if (!this.scene.table) return;
    const { graph, answers } = this.scene;
    const { selected } = this.stage.graph;
    const link = graph.edges.findIndex(({ from, to }) => selected.includes(from) && selected.includes(to));
    const rank = graph.edges[link]?.ranks[0] ?? null;
    this.table.show(this.counts[0], link);
    this.why.select(selected, rank !== null && rank >= this.counts[0]);
    const pair = selected.toSorted((a, b) => a - b);
    if (answers && pair.length === 2) this.why.explain({ pair: selected, ...(answers[pair] ?? NO_LINK) });
    const { explanation } = this.why;
    const isCurrent = String(explanation?.pair) === String(selected);
    if (isCurrent || selected.length < 2) this.pictures.show(isCurrent ? explanation.pictures : []);
  }

  report(gestures = {}) {
    const { spec, selected } = this.stage.graph;
    this.onChange?.({ gestures, graph: spec?.key ?? null, selected });
  }

  toggleFullScreen() {
    if (document.fullscreenElement) document.exitFullscreen();
    else this.root.requestFullscreen();
  }
}
