import { button, div, element, swatch } from "./dom.js";

/** What each kind of line means and how many are drawn. A click hides or shows that kind. */
export class Legend {
  hidden = new Set();
  root = div("legend");

  constructor(onToggle = () => {}) {
    this.onToggle = onToggle;
  }

  load({ looks, notes }) {
    this.counts = {};
    const entries = Object.entries(looks).map(([name, look]) => {
      const entry = button(swatch(look), () => this.toggle(name), { title: `${look.help} Click to hide or show.` });
      entry.append(look.label, (this.counts[name] = element("b")));
      return entry;
    });
    const marks = notes.map((note) => element("span", { title: note.help }, swatch(note), note.label));
    this.root.replaceChildren(...entries, ...marks);
  }

  toggle(name) {
    if (!this.hidden.delete(name)) this.hidden.add(name);
    this.onToggle();
  }

  /** Count the looks, and return them without the hidden ones. A line counts under its look in `also` too. */
  filter(looks, also) {
    const totals = {};
    const others = also ? also.filter((look, i) => look !== looks[i]) : [];
    for (const look of [...looks, ...others]) totals[look] = (totals[look] ?? 0) + 1;
    for (const [name, count] of Object.entries(this.counts)) {
      count.textContent = totals[name] ?? 0;
      count.parentElement.ariaPressed = !this.hidden.has(name);
    }
    return looks.map((look) => (this.hidden.has(look) ? null : look));
  }
}
