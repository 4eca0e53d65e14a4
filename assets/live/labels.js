// Labels are placed as on a map: at a fixed size, on whichever side of the dot is free. Those that
// find no room appear on zooming in.

const LONGEST_LABEL = 24;
const SIDES = [[0, 1], [0, -1], [1, 0], [-1, 0], [0.8, 0.8], [-0.8, 0.8], [0.8, -0.8], [-0.8, -0.8]];
const CELL = 3; // pixels
const ROOMY = 42; // pixels between variables: with less, labels keep apart, so that the links show between them
const NEAR_ANOTHER = 0.6; // the cost of a square next to a dot, where a label could be taken for that dot's

/** Keeps both ends: the questions of a survey often differ only in their last words. */
function shorten(name) {
  const letters = [...name];
  if (letters.length <= LONGEST_LABEL) return name;
  const [first, ...twins] = name.split(" = "); // as in analysis.py: the columns that share a node
  if (twins.length) return `${shorten(first)} = …`;
  return `${letters.slice(0, 11).join("").trim()}…${letters.slice(-12).join("").trim()}`;
}

/** Short labels for all the names. Long ones that would look alike lose the words that they share at either end. */
export function shortLabels(names) {
  const alike = Map.groupBy(names, shorten);
  const labels = names.map((name) => {
    const group = alike.get(shorten(name)).map((other) => other.split(" "));
    const words = name.split(" ");
    const first = words.findIndex((word, i) => group.some((other) => other[i] !== word));
    const last = words.findLastIndex((word, i) => group.some((other) => other.at(i - words.length) !== word));
    return shorten(0 <= first && first <= last ? words.slice(first, last + 1).join(" ") : name);
  });
  // Two questions may ask about the same items. Each item then gets back the end of its name that tells them apart.
  const byLabel = Map.groupBy(names, (_, i) => labels[i]);
  return names.map((name, i) => {
    const same = byLabel.get(labels[i]);
    if (same.length === 1 || labels[i] === name) return labels[i];
    return shorten(same.every((other) => other.endsWith(name.slice(-12))) ? `${name} ${labels[i]}` : `${labels[i]} ${name}`);
  });
}

function grown({ left, top, width, height }, margin) {
  return { left: left - margin, top: top - margin, width: width + 2 * margin, height: height + 2 * margin };
}

/** How much each small square of the screen is in use: by links (light), or by dots and labels (taken). */
class Occupancy {
  static TAKEN = 1e4;

  constructor(width, height) {
    [this.columns, this.rows] = [Math.ceil(width / CELL), Math.ceil(height / CELL)];
    this.cells = new Float32Array(this.columns * this.rows);
  }

  eachCell({ left, top, width, height }, visit) {
    for (let row = Math.round(top / CELL); row < Math.round((top + height) / CELL); row++) {
      for (let column = Math.round(left / CELL); column < Math.round((left + width) / CELL); column++) {
        const inside = row >= 0 && row < this.rows && column >= 0 && column < this.columns;
        visit(inside ? row * this.columns + column : -1);
      }
    }
  }

  take(box) {
    this.eachCell(box, (cell) => cell >= 0 && (this.cells[cell] = Occupancy.TAKEN));
  }

  discourage(box, cost) {
    this.eachCell(box, (cell) => cell >= 0 && (this.cells[cell] += cost));
  }

  cost(box) {
    let total = 0;
    this.eachCell(box, (cell) => (total += this.cells[cell] ?? Occupancy.TAKEN));
    return total;
  }

  addLink(from, to) {
    const steps = Math.min(Math.hypot(to.x - from.x, to.y - from.y) / CELL, 60);
    for (let step = 0; step < steps; step++) {
      const column = Math.floor((from.x + ((to.x - from.x) * step) / steps) / CELL);
      const row = Math.floor((from.y + ((to.y - from.y) * step) / steps) / CELL);
      if (column >= 0 && column < this.columns && row >= 0 && row < this.rows) this.cells[row * this.columns + column]++;
    }
  }
}

/**
 * Draw the labels of `dots` ({x, y, name, label, urgent, faded}, most important first) clear of `links` (pairs of dots).
 * Returns how many found no room.
 */
export function drawLabels(context, { dots, links, room, radius, fontSize, width, height, theme }) {
  const used = new Occupancy(width, height);
  const inView = dots.filter(({ x, y, faded, urgent }) => x > 0 && x < width && y > 0 && y < height && (urgent || !faded));
  const crowded = room < ROOMY && inView.length > (width * height) / (2 * ROOMY ** 2);
  const around = ({ x, y }, margin) => grown({ left: x, top: y, width: 0, height: 0 }, radius + margin);
  for (const [from, to] of links) used.addLink(from, to);
  for (const dot of inView) {
    used.discourage(around(dot, fontSize), NEAR_ANOTHER);
    if (!crowded) used.take(around(dot, 0));
  }
  Object.assign(context, { textBaseline: "middle", lineJoin: "round", lineWidth: 3.5 });
  Object.assign(context, { fillStyle: theme.text, strokeStyle: theme.background });

  let unnamed = 0;
  for (const dot of inView) {
    used.discourage(around(dot, fontSize), -NEAR_ANOTHER);
    context.font = `${dot.urgent ? 700 : 400} ${fontSize}px ${theme.font}`;
    const text = dot.urgent ? dot.name : dot.label;
    const size = { width: Math.min(context.measureText(text).width + 4, width), height: fontSize };
    const boxes = SIDES.map(([across, down], preference) => {
      const left = dot.x + across * (radius + 2) + ((Math.sign(across) - 1) * size.width) / 2;
      const top = dot.y + down * (radius + 2) + ((Math.sign(down) - 1) * size.height) / 2;
      const box = { ...size, left: Math.max(Math.min(left, width - size.width - CELL), 0), top };
      return { ...box, cost: used.cost(box) + 0.3 * preference };
    });
    const best = boxes.reduce((one, other) => (other.cost < one.cost ? other : one));
    used.discourage(around(dot, fontSize), NEAR_ANOTHER);
    if (best.cost >= Occupancy.TAKEN / 2 && !dot.urgent) {
      unnamed++;
      continue;
    }
    used.take(grown(best, crowded ? Math.min(1.6 * (ROOMY - room), 34) : 0));
    context.strokeText(text, best.left + 2, best.top + fontSize / 2, width);
    context.fillText(text, best.left + 2, best.top + fontSize / 2, width);
  }
  return unnamed;
}
