import { button, div, element } from "./dom.js";

/** The selected pair's data, in place of the charts. Python draws each step, and a click goes from one to another. */
export class PicturePanel {
  constructor(onClose) {
    this.image = element("img");
    this.steps = div("steps");
    this.close = button("Close", onClose);
    this.root = element("div", { className: "pictures panel", hidden: true }, this.steps, this.image);
  }

  show(pictures = []) {
    const key = pictures.map(({ alt }) => alt).join();
    if (key === this.key) return;
    Object.assign(this, { key, pictures });
    this.root.hidden = !pictures.length;
    this.buttons = pictures.map(({ label }, step) => button(label, () => this.turnTo(step)));
    this.steps.replaceChildren(...this.buttons, this.close);
    if (pictures.length) this.turnTo(0);
  }

  turnTo(step) {
    const { svg, alt } = this.pictures[step];
    Object.assign(this.image, { src: `data:image/svg+xml,${encodeURIComponent(svg)}`, alt });
    this.buttons.forEach((each, own) => (each.ariaPressed = own === step));
  }
}
