import { button, div, iconButton } from "./dom.js";
import { Graph } from "./graph.js";
import { Legend } from "./legend.js";
import { VariablePicker } from "./picker.js";

const UNLINKED = "unlinked"; // as in analysis.py: hidden like a kind of line

/** The graph with its tools and legend. */
export class Stage {
  constructor(vis, { onSelect, onMove, onHide, onFullScreen }) {
    this.onSelect = onSelect;
    const moved = () => {
      this.showState();
      onMove();
    };
    this.graph = new Graph(vis, { onPick: (ids) => this.pick(ids), onFocus: (id) => this.focusOn(id), onMove: moved });
    this.unpin = button("Unpin", () => moved(this.graph.setMoved({}), this.graph.fit()), { title: "Put the dragged variables back" });
    const hide = () => {
      this.showHidden();
      onHide([...this.legend.hidden]);
    };
    this.legend = new Legend(hide);
    this.search = new VariablePicker("Find a variable", (id) => this.focusOn(id));
    this.showAll = button("Show all", () => this.focusOn(null), { hidden: true });
    this.unlinked = button("Hide unlinked", () => this.legend.toggle(UNLINKED), { ariaPressed: false });
    const tools = div(
      "tools",
      this.search.root,
      this.showAll,
      div("spacer"),
      this.unpin,
      this.unlinked,
      iconButton("Zoom in", "M3 8h10M8 3v10", () => this.graph.camera.zoomBy(1.5)),
      iconButton("Zoom out", "M3 8h10", () => this.graph.camera.zoomBy(1 / 1.5)),
      iconButton("Fit to view", "M2 6V2h4M10 2h4v4M14 10v4h-4M6 14H2v-4M7 8h2", () => this.graph.fit()),
      iconButton("Full screen", "M9 2h5v5M14 2 9.5 6.5M7 14H2V9M2 14l4.5-4.5", onFullScreen),
    );
    this.root = div("stage panel", tools, this.graph.root, this.legend.root);
  }

  load(spec) {
    this.graph.load(spec);
    this.legend.load(spec);
    this.search.load(spec.names);
    this.showState();
  }

  draw(looks, ends, alsoCounted) {
    Object.assign(this, { looks, ends, alsoCounted });
    this.graph.draw(this.legend.filter(looks, alsoCounted), ends);
  }

  setMoved(moved) {
    this.graph.setMoved(moved);
    this.showState();
  }

  setHidden(names) {
    if (String(names) === String([...this.legend.hidden].sort())) return;
    this.legend.hidden = new Set(names);
    this.showHidden();
  }

  /** A click on a link selects its pair. So do clicks on one variable and then another. */
  pick(ids) {
    const { selected } = this.graph;
    const completesPair = ids.length === 1 && selected.length === 1 && ids[0] !== selected[0];
    this.onSelect(completesPair ? [selected[0], ids[0]] : ids);
  }

  focusOn(variable) {
    if (variable === this.graph.focus) return;
    this.graph.focus = variable;
    this.onSelect(variable === null ? [] : [variable]);
    this.graph.fit();
    this.showState();
  }

  showState() {
    this.search.show(this.graph.focus);
    this.showAll.hidden = this.graph.focus === null;
    this.unpin.hidden = !Object.keys(this.graph.moved).length;
  }

  showHidden() {
    const hideUnlinked = this.legend.hidden.has(UNLINKED);
    const refit = hideUnlinked !== this.graph.hideUnlinked && this.graph.camera.fitted;
    this.unlinked.ariaPressed = this.graph.hideUnlinked = hideUnlinked;
    this.draw(this.looks, this.ends, this.alsoCounted);
    this.graph.update();
    if (refit) this.graph.fit();
  }
}
