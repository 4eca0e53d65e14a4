import { div, element } from "./dom.js";
import { VariablePicker } from "./picker.js";

const INVITATIONS = {
  true: "Click a link, or choose any two variables, to see the test that decided it.",
  false: "Click a link to see the test that decided it.",
};

/** Why a pair is linked or not. Python writes the answer. */
export class WhyPanel {
  selected = [];

  constructor(onSelect, knowsEveryPair) {
    this.invitation = INVITATIONS[knowsEveryPair];
    const pick = (side, id) => {
      const pair = [this.selected[0], this.selected[1]].with(side, id);
      onSelect([...new Set(pair)].filter(Number.isInteger));
    };
    this.pickers = ["One variable", "Another"].map(
      (label, side) => new VariablePicker(label, (id) => pick(side, id), () => this.explain(this.explanation)),
    );
    this.answer = element("div", { className: "answer", ariaLive: "polite" });
    const pair = div("pair", ...this.pickers.map((picker) => picker.root));
    this.root = div("why panel", element("h3", {}, "Why?"), pair, this.answer);
  }

  load(names, unsearched) {
    this.pickers.forEach((picker) => picker.load(names));
    Object.assign(this, { explanation: null, selected: [], unsearched: new Map(Object.entries(unsearched)) });
  }

  /** `beyond` is for a pair that the search found, but that the threshold does not keep. */
  select(selected, beyond) {
    if (selected !== this.selected) this.pickers.forEach((picker, side) => picker.show(selected[side]));
    Object.assign(this, { selected, beyond });
    this.explain(this.explanation);
  }

  explain(explanation) {
    this.explanation = explanation;
    this.answer.replaceChildren(...this.sentences());
  }

  sentences() {
    const quiet = (text) => [element("span", { className: "quiet" }, text)];
    const verdict = (word, sentence) => [element("strong", {}, word), " ", sentence];
    const { explanation, selected } = this;
    const unknown = this.pickers.find((picker) => picker.isUnknown)?.input.value.trim();
    if (unknown) {
      const reason = this.unsearched.get(unknown.toLowerCase());
      return reason ? verdict(`${unknown} was not searched.`, reason) : quiet(`No variable is called “${unknown}”.`);
    }
    if (explanation && String(explanation.pair) === String(selected)) {
      return verdict(this.beyond ? "Not kept at this threshold." : explanation.verdict, explanation.sentence);
    }
    return quiet([this.invitation, "Now choose a second variable.", "Looking up the tests…"][selected.length]);
  }
}
