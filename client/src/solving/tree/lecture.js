// Draws a search at one of its steps. A small tree is shown whole. Of a larger one, the moves along
// the present path are, so that every card stays large enough for the back row.

/**
 * @typedef {{ parent: number | null, cell: string | null, title: string, from: number, skipped: boolean }} Card
 * @typedef {{ card: number, text: string, window: string | null, value: string, cut: boolean, visited: number, saved: string }} Step
 * @typedef {{ width: number, height: number, moves: string[], up: boolean, prunes: boolean, cards: Card[], steps: Step[] }} Search
 */

const [MOST_ACROSS, MOST_ROWS] = [7, 4];
const [BOARD, CARD_WIDTH, CARD_HEIGHT, ACROSS, DOWN] = [84, 190, 96, 200, 136];

const byId = (/** @type {string} */ id) => /** @type {HTMLElement} */ (document.getElementById(id));
const slider = /** @type {HTMLInputElement} */ (byId("slider"));
/** @type {Search} */
const search = JSON.parse(byId("data").textContent ?? "");
const { cards, steps } = search;

const children = cards.map(() => /** @type {number[]} */ ([]));
for (const [index, { parent }] of cards.entries())
  if (parent !== null) children[parent].push(index);
const stepsOf = cards.map(() => /** @type {number[]} */ ([]));
for (const [index, { card }] of steps.entries()) stepsOf[card].push(index);

/** The cards at each depth. */
const levels = [[0]];
for (let level = children[0]; level.length > 0; level = level.flatMap((card) => children[card]))
  levels.push(level);
const isSmall = levels.length <= MOST_ROWS + 1 && levels.every((row) => row.length <= MOST_ACROSS);
const longest = (isSmall ? levels : children).reduce((most, row) => Math.max(most, row.length), 4);
const across = Math.min(MOST_ACROSS, longest);

let at = 0;

/** From the root to this card. @param {number} card @returns {number[]} */
function pathTo(card) {
  const { parent } = cards[card];
  return parent === null ? [card] : [...pathTo(parent), card];
}

/** @param {string} tag @param {Record<string, string | number>} attributes @param {(Node | string)[]} parts */
function svg(tag, attributes, ...parts) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, `${value}`);
  element.append(...parts);
  return element;
}

/** The rows of cards that have a place now, whether or not the search has reached them. @param {number[]} path */
function rowsFor(path) {
  if (isSmall) return levels;
  const rows = [[0], ...path.map((card) => children[card])].filter((row) => row.length > 0);
  return rows.slice(-MOST_ROWS).map((row) => {
    const reached = row.filter((card) => cards[card].from <= at && !cards[card].skipped).length;
    const first = Math.max(0, Math.min(reached - MOST_ACROSS + 3, row.length - MOST_ACROSS));
    return row.slice(first, first + MOST_ACROSS);
  });
}

/** @param {number} card */
function board(card) {
  const { width, height, up } = search;
  const moves = [...search.moves, ...pathTo(card).flatMap((each) => cards[each].cell ?? [])];
  const stones = moves.flatMap((cell, ply) => {
    const row = Number(cell.slice(1));
    const [x, y] = [cell.charCodeAt(0) - 97, up ? height - row : row - 1];
    const isLast = cell === cards[card].cell;
    return [
      isLast ? svg("rect", { x, y, width: 1, height: 1, class: "last" }) : "",
      ply % 2
        ? svg("circle", { cx: x + 0.5, cy: y + 0.5, r: 0.28, class: "o" })
        : svg("path", { d: `M${x + 0.22} ${y + 0.22}l.56.56m0-.56l-.56.56`, class: "x" }),
    ];
  });
  const lines = (/** @type {number} */ count) => [...Array(count + 1).keys()];
  const d = [
    ...lines(width).map((x) => `M${x} 0V${height}`),
    ...lines(height).map((y) => `M0 ${y}H${width}`),
  ];
  const scale = BOARD / Math.max(width, height);
  return svg(
    "g",
    { transform: `translate(6 ${(CARD_HEIGHT - scale * height) / 2}) scale(${scale})` },
    svg("rect", { width, height, class: "ground" }),
    ...stones,
    svg("path", { d: d.join(""), class: "grid" }),
  );
}

/** @param {number} card @param {{ x: number, y: number }} place */
function picture(card, { x, y }) {
  const { cell, title } = cards[card];
  const latest = stepsOf[card].filter((step) => step <= at).at(-1);
  const { window: bounds = "", value = "" } = latest === undefined ? {} : steps[latest];
  const middle = (CARD_WIDTH + BOARD + 6) / 2;
  return svg(
    "g",
    {
      class: `${title} ${card === steps[at].card ? "now" : ""}`,
      transform: `translate(${x - CARD_WIDTH / 2} ${y})`,
    },
    svg("rect", { width: CARD_WIDTH, height: CARD_HEIGHT, rx: 8, class: "card" }),
    board(card),
    svg("text", { x: middle, y: 21 }, cell ?? "start"),
    svg("text", { x: middle, y: 42 }, title),
    svg("text", { x: middle, y: 63 }, bounds ?? ""),
    svg("text", { x: middle, y: 87, class: "value" }, value),
  );
}

function drawTree() {
  const path = pathTo(steps[at].card);
  const width = across * ACROSS;
  /** @type {Map<number, { x: number, y: number }>} */
  const places = new Map();
  for (const [depth, row] of rowsFor(path).entries()) {
    for (const [index, card] of row.entries()) {
      const x = (width * (index + 0.5)) / row.length;
      if (cards[card].from <= at) places.set(card, { x, y: 4 + depth * DOWN });
    }
  }
  const edges = [...places].map(([card, { x, y }]) => {
    const above = places.get(cards[card].parent ?? -1);
    const kind = cards[card].skipped ? "skipped" : path.includes(card) ? "path" : "";
    return above
      ? svg("path", { d: `M${above.x} ${above.y + CARD_HEIGHT}L${x} ${y}`, class: `edge ${kind}` })
      : "";
  });
  const rows = isSmall ? levels.length : Math.min(levels.length, MOST_ROWS);
  byId("tree").setAttribute("viewBox", `0 0 ${width} ${(rows - 1) * DOWN + CARD_HEIGHT + 8}`);
  byId("tree").replaceChildren(
    ...edges,
    ...[...places].map(([card, place]) => picture(card, place)),
  );
}

/** @param {number} step */
function show(step) {
  at = Math.max(0, Math.min(step, steps.length - 1));
  const { text, cut, visited, saved } = steps[at];
  drawTree();
  byId("text").textContent = text;
  byId("text").className = cut ? "cut" : "";
  const counts = [`Step ${at + 1} of ${steps.length}`, `nodes visited: ${visited}`];
  byId("counts").textContent = [...counts, ...(search.prunes ? [`saved: ${saved}`] : [])].join(
    " · ",
  );
  slider.value = `${at}`;
  // So that a reload stays at this step. Safari refuses too many changes in a row.
  try {
    history.replaceState(null, "", `#${at + 1}`);
  } catch {}
}

/** The step that each button leads to. @type {Record<string, () => number>} */
const MOVES = {
  back: () => at - 1,
  next: () => at + 1,
  over: () => Math.max(at + 1, ...stepsOf[steps[at].card]),
  cut: () =>
    Math.max(
      at,
      steps.findIndex(({ cut }, step) => cut && step > at),
    ),
};

/** A presenter's clicker sends the page keys. @type {Record<string, () => number>} */
const KEYS = {
  ArrowLeft: MOVES.back,
  PageUp: MOVES.back,
  ArrowRight: MOVES.next,
  PageDown: MOVES.next,
  " ": MOVES.next,
  ArrowDown: MOVES.over,
  ArrowUp: () => Math.min(at - 1, cards[steps[at].card].from),
  c: MOVES.cut,
  C: MOVES.cut,
  Home: () => 0,
  End: () => steps.length,
};

for (const [id, move] of Object.entries(MOVES)) byId(id).onclick = () => show(move());
addEventListener("keydown", (event) => {
  const pressesButton = event.key === " " && event.target instanceof HTMLButtonElement;
  if (
    !Object.hasOwn(KEYS, event.key) ||
    pressesButton ||
    event.ctrlKey ||
    event.metaKey ||
    event.altKey
  )
    return;
  event.preventDefault();
  show(KEYS[event.key]());
});
slider.max = `${steps.length - 1}`;
slider.oninput = () => show(Number(slider.value));
byId("cut").hidden = !search.prunes;
show((Number.parseInt(location.hash.slice(1), 10) || 1) - 1);

export {};
