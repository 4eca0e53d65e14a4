// Marks on links: signs, crosses and arrowheads. They keep their size on screen at any zoom.

/** Paths of the marks for a legend's swatch, which is 24 by 12. */
export const LEGEND_MARKS = {
  cross: "M8.5 2.5l7 7M15.5 2.5l-7 7",
  equals: "M7 6a5 5 0 1 0 10 0a5 5 0 1 0-10 0M9.5 4.6h5M9.5 7.4h5",
  minus: "M7 6a5 5 0 1 0 10 0a5 5 0 1 0-10 0M9.5 6h5",
  plus: "M7 6a5 5 0 1 0 10 0a5 5 0 1 0-10 0M9.5 6h5M12 3.5v5",
  arrow: "M23 6l-8 4v-8z",
  cause: "M23 6l-8 4v-8zM16 4v4M17.4 4.5v3M18.8 5v2M20 5.5v1",
  later: "M23 6l-8 4l2.5-4l-2.5-4z",
  both: "M23 6l-7 4v-8zM1 6l7 4v-8z",
  dot: "M15 6a3.5 3.5 0 1 0 7 0a3.5 3.5 0 1 0-7 0M16.3 6a2.2 2.2 0 1 0 4.4 0a2.2 2.2 0 1 0-4.4 0M17.6 6a.9.9 0 1 0 1.8 0a.9.9 0 1 0-1.8 0",
};

const ROOM_NEEDED = { plus: 44, minus: 20, equals: 20, cross: 0 }; // pixels between variables: zooming in shows more

function trace(context, x, y, ...steps) {
  for (const [fromX, fromY, toX, toY] of steps) {
    context.moveTo(x + fromX, y + fromY);
    context.lineTo(x + toX, y + toY);
  }
}

/** `lines` are {from, to, look, middle, ends}, where the last two name marks. */
export function drawMarks(context, lines, { room, radius, mark: size, background, falseColour, dotColour }) {
  const marks = { background, dotColour };
  context.save();
  for (const { from, to, look, middle, ends } of lines) {
    context.strokeStyle = context.fillStyle = look.colour;
    if (ends?.[0]) drawEnd(context, ends[0], from, to, radius * from.size, size, marks);
    if (ends?.[1]) drawEnd(context, ends[1], to, from, radius * to.size, size, marks);
    if (!middle || room < ROOM_NEEDED[middle]) continue;
    const [x, y, arm] = [(from.x + to.x) / 2, (from.y + to.y) / 2, size * (middle === "cross" ? 0.85 : 0.55)];
    context.beginPath();
    if (middle === "cross") {
      Object.assign(context, { lineWidth: 0.42 * size, strokeStyle: falseColour });
      trace(context, x, y, [-arm, -arm, arm, arm], [arm, -arm, -arm, arm]);
    } else {
      Object.assign(context, { lineWidth: 0.24 * size, fillStyle: background });
      context.arc(x, y, size, 0, 2 * Math.PI);
      context.fill();
      const bars = (middle === "equals" ? [-arm / 2, arm / 2] : [0]).map((rise) => [-arm, rise, arm, rise]);
      trace(context, x, y, ...bars, ...(middle === "plus" ? [[0, -arm, 0, arm]] : []));
    }
    context.stroke();
  }
  context.restore();
}

function drawEnd(context, type, end, otherEnd, clearance, size, { background, dotColour }) {
  const angle = Math.atan2(otherEnd.y - end.y, otherEnd.x - end.x);
  const along = (distance, aside = 0) => [
    end.x + (clearance + distance) * Math.cos(angle) - aside * Math.sin(angle),
    end.y + (clearance + distance) * Math.sin(angle) + aside * Math.cos(angle),
  ];
  context.beginPath();
  context.save();
  if (type === "dot") {
    Object.assign(context, { fillStyle: dotColour, strokeStyle: background, lineWidth: 0.6 * size });
    context.arc(...along(2.2 * size), 1.15 * size, 0, 2 * Math.PI);
    context.stroke();
  } else {
    const notch = along((type === "later" ? 1.7 : 2.4) * size);
    [along(0), along(2.4 * size, 1.1 * size), notch, along(2.4 * size, -1.1 * size)].forEach((at) => context.lineTo(...at));
    context.closePath();
    Object.assign(context, { lineWidth: 0.5 * size, fillStyle: type === "arrow" ? background : context.strokeStyle });
    context.stroke();
  }
  context.fill();
  context.restore();
}
