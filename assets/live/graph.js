import { Camera } from "./camera.js";
import { clamp, div } from "./dom.js";
import { shortLabels } from "./labels.js";
import { drawLinks, lineAt } from "./links.js";
import { Overlay } from "./overlay.js";

const LANE = 6; // line widths between the links of one pair
const SIGNS = { 1: "plus", "-1": "minus" };
const NO_MARKS = {};
const UNSEEN = "rgba(0, 0, 0, 0)";

/**
 * The network. vis-network holds the variables, and pans, zooms and drags them. The links go on its canvas, and
 * the dots and labels on another above it, so that a slider drag repaints nothing but links.
 */
export class Graph {
  selected = []; // none, one or two variables
  focus = null; // the variable whose neighbourhood stands out
  hideUnlinked = false;
  moved = {}; // the variables that the user has dragged somewhere else, in the layout's units
  lines = [];

  constructor(vis, { onPick = () => {}, onFocus = () => {}, onMove = () => {} } = {}) {
    this.overlay = new Overlay();
    const box = div("network");
    this.root = div("graph", box, this.overlay.canvas);
    this.nodes = new vis.DataSet();
    this.network = new vis.Network(box, { nodes: this.nodes }, { autoResize: false, physics: false });
    this.canvas = box.querySelector("canvas");
    Object.assign(this.canvas.parentElement, { role: "img", ariaLabel: "The graph. Arrow keys pan, + and - zoom." });
    this.camera = new Camera(this.network, this.root, () => this.repaint());

    const { network } = this;
    network.on("afterDrawing", () => this.repaint());
    network.on("click", ({ pointer }) => onPick(this.variablesAt(pointer.DOM)));
    network.on("doubleClick", ({ pointer }) => onFocus(network.getNodeAt(pointer.DOM) ?? null));
    network.on("dragEnd", ({ nodes: [id] }) => {
      if (id === undefined) return;
      const { x, y } = network.getPosition(id);
      this.moved[id] = [x / this.spec.link_length, y / this.spec.link_length];
      network.unselectAll();
      this.repaint();
      onMove();
    });
    box.onpointermove = ({ offsetX: x, offsetY: y }) => {
      const hovered = this.variablesAt({ x, y });
      box.style.cursor = hovered.length ? "pointer" : "grab";
      box.title = [
        hovered.map((id) => this.spec.names[id]).join(" — "),
        ...hovered.map((id) => this.spec.descriptions?.[id]).filter(Boolean),
      ].join("\n");
    };
  }

  /** A graph with the same layout as the last one keeps its zoom, selection and pinned variables. */
  load(spec) {
    const isNew = spec.key !== this.spec?.key;
    Object.assign(this, { spec, looks: [], ends: NO_MARKS, lines: [], labelled: null });
    if (!isNew) return;
    Object.assign(this, { selected: [], focus: null, moved: {}, dots: null, labels: shortLabels(spec.names) });
    this.nodes.clear();
    this.network.setOptions(spec.options);
    this.nodes.add(spec.nodes.map(({ id }) => ({ ...this.placeOf(id), color: UNSEEN })));
    this.fit();
  }

  placeOf(id) {
    const [x, y] = this.moved[id]?.map((length) => length * this.spec.link_length) ?? [];
    return x === undefined ? this.spec.nodes[id] : { id, x, y };
  }

  setMoved(moved) {
    if (JSON.stringify(moved) === JSON.stringify(this.moved)) return;
    this.moved = { ...moved };
    this.nodes.update(this.spec.nodes.map(({ id }) => this.placeOf(id)));
    if (this.camera.fitted) this.fit();
    else this.repaint();
  }

  /** Against the usual size, or undefined for that. */
  setDotSizes(sizes) {
    if (String(sizes) === String(this.dotSizes)) return;
    this.dotSizes = sizes;
    this.repaint();
  }

  /** `looks` names a look for each link, or null to hide it. `ends` maps a link to the marks on its two ends. */
  draw(looks, ends = NO_MARKS) {
    const same = ends === this.ends && looks.length === this.looks.length && looks.every((look, i) => look === this.looks[i]);
    Object.assign(this, { looks, ends });
    if (!same || !looks.length) this.update();
  }

  variablesAt(point) {
    const node = this.network.getNodeAt(point);
    if (node !== undefined && this.isShown(node)) return [node];
    const line = lineAt(this.lines, point);
    return line ? [line.from.id, line.to.id] : [];
  }

  /** The variables at the ends of the drawn links that are `wanted`. */
  endsOf(wanted) {
    const links = this.spec.edges.filter((edge) => this.looks[edge.id] && wanted(edge));
    return links.flatMap(({ from, to }) => [from, to]);
  }

  /** Null when nothing is in focus. */
  get neighbourhood() {
    const { focus } = this;
    return focus === null ? null : new Set([focus, ...this.endsOf(({ from, to }) => from === focus || to === focus)]);
  }

  isShown(id) {
    if (this.spec.merged[id]) return this.selected.includes(id);
    return !this.hideUnlinked || this.linked.has(id);
  }

  fit() {
    const near = this.neighbourhood;
    const wanted = ({ id }) => (near ? near.has(id) : !this.looks.length || this.isShown(id));
    this.camera.fit(this.spec.nodes.filter(wanted).map(({ id }) => this.placeOf(id)), this.spec.link_length);
  }

  /** Sizes in pixels. They follow the room between variables, within limits, and not the zoom itself. */
  get sizes() {
    const room = this.spec.link_length * this.network.getScale();
    return {
      room,
      radius: clamp(room / 9, 2, 8),
      mark: clamp(room / 11, 2.6, 5.5),
      fontSize: clamp(room / 4.8, 11, 16),
      line: clamp(room / 45, room < 20 ? 0.5 : 0.7, 1.4),
    };
  }

  /** After the camera or a variable has moved. */
  repaint() {
    if (!this.spec) return;
    const places = this.network.getPositions();
    this.dots = this.spec.nodes.map(({ id }) => ({
      id,
      size: this.dotSizes?.[id] ?? 1,
      ...this.network.canvasToDOM(places[id] ?? this.placeOf(id)),
    }));
    this.labelled = null;
    this.update();
  }

  /** After anything else has changed. */
  update() {
    if (!this.spec) return;
    this.linked = this.hideUnlinked && new Set([...this.selected, ...this.endsOf(() => true)]);
    if (!this.dots || !this.theme || !this.camera.width) return;
    const near = this.neighbourhood;
    this.paintLinks(near);
    this.paintDots(near);
  }

  paintLinks(near) {
    const { spec, dots, looks, canvas } = this;
    this.lines = spec.edges
      .filter(({ id }) => looks[id])
      .map(({ id, from, to, width, sign, kind, lane }) => {
        const [look, ghost] = [spec.looks[looks[id]], looks[id] === "missed"];
        const faded = near !== null && !(near.has(from) && near.has(to));
        const middle = look.mark || spec.marks?.[kind] || (!look.width && SIGNS[sign]);
        return { ...inLane(dots[from], dots[to], (lane ?? 0) * LANE * this.sizes.line), look, width, faded, ghost, middle, ends: !ghost && looks[id] !== "dropped" && this.ends[id] };
      });
    const context = canvas.getContext("2d");
    context.save();
    context.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
    context.clearRect(0, 0, canvas.width, canvas.height);
    drawLinks(context, this.lines, { ...this.sizes, background: this.theme.background, falseColour: spec.false_colour, dotColour: spec.dot_colour });
    context.restore();
  }

  paintDots(near) {
    const { camera, spec, theme, dots, selected } = this;
    const state = JSON.stringify([selected, theme, near && [...near], this.linked && [...this.linked]]);
    if (state === this.labelled) return;
    this.labelled = state;
    const shown = spec.label_order
      .filter((id) => this.isShown(id))
      .map((id) => ({
        ...dots[id],
        name: spec.names[id],
        label: this.labels[id],
        faded: near !== null && !near.has(id),
        urgent: selected.includes(id),
        pinned: id in this.moved,
      }));
    this.overlay.paint({
      ...this.sizes,
      dots: shown.sort((one, other) => other.urgent - one.urgent),
      links: spec.edges.map(({ from, to }) => [dots[from], dots[to]]),
      selected: selected.map((id) => dots[id]),
      width: camera.width,
      height: camera.height,
      theme,
    });
  }
}

/** The ends of a line, moved sideways. */
function inLane(from, to, shift) {
  if (!shift) return { from, to };
  const scale = shift / (Math.hypot(to.x - from.x, to.y - from.y) || 1);
  const moved = (dot) => ({ ...dot, x: dot.x - scale * (to.y - from.y), y: dot.y + scale * (to.x - from.x) });
  return { from: moved(from), to: moved(to) };
}
