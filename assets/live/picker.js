import { element } from "./dom.js";

let pickerCount = 0;

/** A box in which to type or choose a variable. `onPick` gets its number, or null when the box is emptied. */
export class VariablePicker {
  constructor(label, onPick, onUnknown = () => {}) {
    this.list = element("datalist", { id: `live-variables-${pickerCount++}` });
    this.input = element("input", { type: "search", placeholder: label, ariaLabel: label, autocomplete: "off" });
    this.input.setAttribute("list", this.list.id);
    this.input.oninput = (event) => {
      const chosenFromList = !event.inputType || event.inputType === "insertReplacementText";
      if (chosenFromList || !this.input.value) this.input.onchange();
    };
    this.input.onchange = () => {
      const variable = this.input.value ? this.find(this.input.value) : null;
      this.input.ariaInvalid = variable === -1;
      if (this.isUnknown) onUnknown();
      else onPick(variable);
    };
    this.root = element("span", { className: "picker" }, this.input, this.list);
  }

  get isUnknown() {
    return this.input.ariaInvalid === "true";
  }

  load(names) {
    this.names = names;
    this.list.replaceChildren(...names.toSorted().map((value) => element("option", { value })));
  }

  show(variable) {
    this.input.value = this.input.title = this.names[variable] ?? "";
    this.input.ariaInvalid = false;
  }

  /** The exact name, or else the shortest that holds the text. */
  find(text) {
    const matches = this.names.filter((name) => name.toLowerCase().includes(text.trim().toLowerCase()));
    return this.names.indexOf(matches.includes(text) ? text : matches.sort((a, b) => a.length - b.length)[0]);
  }
}
