import { clamp } from "./dom.js";

const MARGIN = { x: 44, y: 31 }; // pixels, for the outer labels
const LONGEST_LINK = 150; // pixels, when fitting a tiny graph

/** Zoom and pan. It keeps the graph fitted to its box until the user takes over. */
export class Camera {
  width = 0;
  height = 0;

  constructor(network, box, onChange) {
    Object.assign(this, { network, onChange });
    new ResizeObserver(() => this.resize(box.clientWidth, box.clientHeight)).observe(box);
    for (const gesture of ["zoom", "dragging"]) network.on(gesture, () => (this.fitted = null));
    // There is nothing to zoom out to from the whole graph, so that turn of the wheel scrolls the page.
    box.addEventListener("wheel", (event) => this.fitted && event.deltaY > 0 && event.stopPropagation(), { capture: true });
  }

  resize(width, height) {
    if (!width || !height) return; // the view is off the page
    const view = { position: this.network.getViewPosition(), scale: this.network.getScale() };
    Object.assign(this, { width, height });
    this.network.setSize(`${width}px`, `${height}px`);
    if (this.fitted) this.fit(...this.fitted);
    else this.moveTo(view);
  }

  fit(points, linkLength) {
    this.fitted = [points, linkLength];
    if (!this.width || !points.length) return;
    const extent = (axis) => [Math.min(...points.map((p) => p[axis])), Math.max(...points.map((p) => p[axis]))];
    const [[left, right], [top, bottom]] = [extent("x"), extent("y")];
    const scale = Math.min(
      Math.max(this.width - 2 * MARGIN.x, 1) / (right - left),
      Math.max(this.height - 2 * MARGIN.y, 1) / (bottom - top),
      LONGEST_LINK / linkLength,
    );
    this.moveTo({ position: { x: (left + right) / 2, y: (top + bottom) / 2 }, scale });
  }

  zoomBy(factor) {
    this.fitted = null;
    this.moveTo({ scale: clamp(this.network.getScale() * factor, 0.05, 50) });
  }

  moveTo(view) {
    this.network.moveTo(view);
    this.onChange();
  }
}
