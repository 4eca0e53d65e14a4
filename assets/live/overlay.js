import { element } from "./dom.js";
import { drawLabels } from "./labels.js";

const HIGHLIGHT = "rgba(240, 180, 20, 0.45)";
const DOT = "rgb(102, 117, 138)";
const FADED_DOT = "rgba(102, 117, 138, 0.25)";

/** A canvas over the network for dots, labels and the selection. A slider drag leaves it alone, which keeps frames short. */
export class Overlay {
  canvas = element("canvas", { className: "overlay" });

  paint(picture) {
    const { width, height, selected, radius } = picture;
    [this.canvas.width, this.canvas.height] = [width * devicePixelRatio, height * devicePixelRatio];
    const context = this.canvas.getContext("2d");
    context.scale(devicePixelRatio, devicePixelRatio);

    Object.assign(context, { strokeStyle: HIGHLIGHT, lineWidth: 12 });
    context.beginPath();
    selected.forEach(({ x, y }) => context.lineTo(x, y));
    context.stroke();
    Object.assign(context, { globalCompositeOperation: "destination-out", strokeStyle: "black", lineWidth: 5 });
    context.stroke(); // a slot through which the link keeps its own colour
    Object.assign(context, { globalCompositeOperation: "source-over", strokeStyle: "rgb(230, 165, 0)", lineWidth: 2.5 });
    for (const { x, y, size } of selected) {
      context.beginPath();
      context.arc(x, y, radius * size + 2.5, 0, 2 * Math.PI);
      context.stroke();
    }
    const disc = ({ x, y }, size, colour) => {
      context.fillStyle = colour;
      context.beginPath();
      context.arc(x, y, size, 0, 2 * Math.PI);
      context.fill();
    };
    for (const dot of picture.dots) {
      disc(dot, radius * dot.size, dot.faded ? FADED_DOT : DOT);
      if (dot.pinned) disc(dot, radius / 2.5, picture.theme.background);
    }
    if (drawLabels(context, picture)) {
      Object.assign(context, { font: `12px ${picture.theme.font}`, textAlign: "right", globalAlpha: 0.7 });
      context.fillText("Zoom in for more names", width - 10, height - 9);
    }
  }
}
