// A board that draws what it is given and reports picks. It knows no rules and imports nothing, so
// that a match's report can carry it too.

/**
 * @typedef {"x" | "o"} Side
 *
 * @typedef {object} Mark A badge on a cell.
 * @property {string} cell
 * @property {"hint" | "good" | "bad" | "note" | "branch"} kind
 * @property {string} [label] A few characters inside it.
 *
 * @typedef {{ cell: string, side: Side, number?: number }} Stone
 *
 * @typedef {object} View
 * @property {string} rules As the wire writes them, like `15,15,5,renju`.
 * @property {string[]} moves X's first.
 * @property {{ stones: Stone[], turn: Side, last?: string }} [position] In place of the moves, for
 *   one that no game need reach.
 * @property {string[]} [line] The winning cells.
 * @property {string[]} [forbidden]
 * @property {Mark[]} [marks]
 * @property {string[]} [preview] Moves that might follow, drawn faint and numbered from 1.
 * @property {string} [pending] A cell that waits for a confirming tap.
 * @property {boolean} [numbered] Whether each stone shows its move's number.
 * @property {boolean} [playable] Whether a pointer shows the next stone.
 * @property {string[]} [legal] The cells on which it does. If absent, any that is free.
 * @property {boolean} [rowsUp] Whether row 1 is at the bottom. If absent, it is for any variant.
 * @property {boolean} [bare] Whether the coordinates are left out.
 *
 * @typedef {(cell: string, unsure: boolean) => void} OnPick
 *   `unsure` is for a finger on a cell that is smaller than a finger.
 */

const FINGER_PX = 40;
/** A column is tall, so a finger hits a narrower one. */
const COLUMN_PX = 28;

/** @type {Record<string, [number, number]>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

let boardsMade = 0;

/** @param {string} rules */
export function parseRules(rules) {
  const [width, height, run, variant = ""] = rules.split(",");
  return { width: Number(width), height: Number(height), run: Number(run), variant };
}

/** Discs in an upright rack, stones on a grid, or signs in squares. @param {string} rules */
export function lookOf(rules) {
  const { run, variant } = parseRules(rules);
  return variant === "gravity" ? "discs" : run >= 5 ? "stones" : "squares";
}

const SIDE_NAMES = {
  discs: { x: "Red", o: "Yellow" },
  stones: { x: "Black", o: "White" },
  squares: { x: "X", o: "O" },
};

/** @param {string} rules @param {Side} side */
export const sideName = (rules, side) => SIDE_NAMES[lookOf(rules)][side];

/** The side of the move that follows so many others. @param {number} plies @returns {Side} */
export const sideAfter = (plies) => (plies % 2 ? "o" : "x");

/**
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 * @param {(Node | string)[]} children
 */
export function svg(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, `${value}`);
  element.append(...children);
  return element;
}

/**
 * Centred text, so many cells high. It is drawn large and scaled down, because browsers round the
 * measures of a tiny font.
 * @param {string} text @param {string} name Its class. @param {number} size
 */
function boardText(text, name, size, x = 0, y = 0) {
  const transform = `translate(${x} ${y}) scale(${size / 20})`;
  return svg("text", { class: name, transform, y: 7, "font-size": 20 }, text);
}

/** @param {number} count */
const upTo = (count) => [...Array(count).keys()];

/** What a piece is drawn with. @type {Record<string, (side: Side, numbered: boolean, fill: string) => SVGElement[]>} */
const SHAPES = {
  stones: (_, numbered, fill) => [
    svg("circle", { cx: 0.03, cy: 0.06, r: 0.47, class: "board-shadow" }),
    svg("circle", { r: 0.465, fill, class: "board-stone" }),
    svg("circle", {
      r: numbered ? 0.47 : 0.17,
      class: `board-recent${numbered ? " board-ring" : ""}`,
    }),
  ],
  squares: (side) => [
    svg("rect", { x: -0.46, y: -0.46, width: 0.92, height: 0.92, rx: 0.08, class: "board-recent" }),
    sign(side),
  ],
  discs: (side, numbered, fill) => [
    svg("circle", { r: 0.48, class: "board-recent" }),
    svg("circle", { r: 0.42, fill }),
    ...(numbered ? [] : [sign(side)]),
  ],
};

/** @param {Side} side */
const sign = (side) =>
  side === "x"
    ? svg("path", { d: "M-.24-.24l.48.48m0-.48l-.48.48", class: "board-sign" })
    : svg("circle", { r: 0.26, class: "board-sign" });

/** Where the cells of one set of rules lie. A cell is one unit wide. */
class Layout {
  /** @param {View} view */
  constructor({ rules, rowsUp, bare }) {
    const { width, height, variant } = parseRules(rules);
    this.width = width;
    this.height = height;
    this.look = lookOf(rules);
    this.stones = this.look === "stones";
    this.discs = this.look === "discs";
    this.rowsUp = this.discs || (rowsUp ?? variant !== "");
    this.font = Math.min(0.44, Math.max(width, height) * 0.036);
    this.rim = this.font * (this.stones ? 0.35 : 0.8);
    this.margin = bare ? this.rim : this.font * (this.stones ? 1.35 : 1.7);
    this.across = width + this.margin + this.rim;
    this.down = height + this.margin + this.rim;
  }

  /** @param {number} x @param {number} y */
  cellAt(x, y) {
    return String.fromCharCode(97 + x) + (this.rowsUp ? this.height - y : y + 1);
  }

  /** @param {string} cell */
  centre(cell) {
    const row = Number(cell.slice(1));
    return { x: cell.charCodeAt(0) - 96.5, y: (this.rowsUp ? this.height + 1 - row : row) - 0.5 };
  }

  /** The lines and the star points, or a rack's holes. */
  grid() {
    const { width, height, stones } = this;
    if (this.discs) {
      const hole = (/** @type {number} */ x, /** @type {number} */ y) =>
        svg("circle", { cx: x + 0.5, cy: y + 0.5, r: 0.42, class: "board-hole" });
      return upTo(width).flatMap((x) => upTo(height).map((y) => hole(x, y)));
    }
    const inset = stones ? 0.5 : 0;
    const lines = (/** @type {number} */ count) =>
      stones ? upTo(count).map((n) => n + 0.5) : upTo(count).slice(1);
    const d = [
      ...lines(width).map((x) => `M${x} ${inset}V${height - inset}`),
      ...lines(height).map((y) => `M${inset} ${y}H${width - inset}`),
    ].join("");
    const frame = { x: inset, y: inset, width: width - 2 * inset, height: height - 2 * inset };
    return [
      svg("rect", { ...frame, class: "board-frame" }),
      svg("path", { d, class: "board-lines" }),
      ...this.starPoints().map(([cx, cy]) =>
        svg("circle", { cx, cy, r: 0.11, class: "board-star" }),
      ),
    ];
  }

  coordinates() {
    const { width, height, stones, font, margin } = this;
    const gap = margin * (stones ? 0.36 : 0.5);
    return [
      ...upTo(width).map((x) =>
        boardText(this.cellAt(x, 0)[0], "board-coordinate", font, x + 0.5, height + gap),
      ),
      ...upTo(height).map((y) =>
        boardText(this.cellAt(0, y).slice(1), "board-coordinate", font, -gap, y + 0.5),
      ),
    ];
  }

  starPoints() {
    const { width, height } = this;
    const shorter = Math.min(width, height);
    if (!this.stones || shorter < 9) return [];
    const edge = shorter < 13 ? 2.5 : 3.5;
    const corners = [edge, width - edge].flatMap((x) => [edge, height - edge].map((y) => [x, y]));
    return width % 2 && height % 2 ? [...corners, [width / 2, height / 2]] : corners;
  }
}

export class Board {
  /**
   * Put `element` where the board belongs: it takes the width that it is given.
   * @param {OnPick} [onPick] Without it the board is a picture, and takes no focus.
   */
  constructor(onPick) {
    this.onPick = onPick;
    this.element = document.createElement("div");
    this.id = `board-${++boardsMade}`;
    this.pieces = svg("g", {});
    this.hover = svg("g", { class: "board-hover" });
    /** @type {Map<string, HTMLElement>} */
    this.cells = new Map();
    /** @type {View} */
    this.view = { rules: "", moves: [] };
    this.layout = new Layout({ rules: "3,3,3", moves: [] });
    this.drawn = "";
    /** @type {Stone[]} */
    this.stones = [];
    /** @type {Side} */
    this.turn = "x";
    /** @type {string | undefined} */
    this.last = undefined;
  }

  /** @param {View} view */
  draw(view) {
    const drawn = JSON.stringify(view);
    if (drawn === this.drawn) return;
    const before = this.view;
    this.drawn = drawn;
    this.view = { ...view, moves: [...view.moves] };
    if (view.rules !== before.rules || view.rowsUp !== before.rowsUp) this.layOut();

    const { moves, preview = [], forbidden = [], marks = [], line = [], pending } = view;
    const { stones, turn, last } = view.position ?? {
      stones: moves.map((cell, n) => ({ cell, side: sideAfter(n), number: n + 1 })),
      turn: sideAfter(moves.length),
      last: moves.at(-1),
    };
    const isFresh = stones.length === this.stones.length + 1;
    Object.assign(this, { stones, turn, last });
    const pieces = stones.map(({ cell, side, number }) => {
      const piece = this.piece(cell, side, view.numbered ? `${number ?? ""}` : "");
      if (cell === last) piece.classList.add("board-last", ...(isFresh ? ["board-fresh"] : []));
      return piece;
    });
    const inTurn = (/** @type {number} */ plies) => sideAfter(plies + Number(turn === "o"));
    const faint = (/** @type {SVGElement[]} */ nodes) =>
      svg("g", { class: "board-faint" }, ...nodes);
    this.pieces.replaceChildren(
      ...(pending ? [this.crosshair(pending), faint([this.piece(pending, turn, "")])] : []),
      ...forbidden.map((cell) =>
        this.at(cell, "board-forbidden", svg("path", { d: "M-.2-.2l.4.4m0-.4l-.4.4" })),
      ),
      ...pieces,
      faint(preview.map((cell, n) => this.piece(cell, inTurn(n), `${n + 1}`))),
      ...(line.length ? this.winningLine(line) : []),
      ...marks.map(({ cell, kind, label = "" }, index) =>
        this.at(
          cell,
          `board-mark board-${kind}${marks.findIndex((it) => it.cell === cell) < index ? " board-second" : ""}`,
          svg("rect", { x: -0.36, y: -0.36, width: 0.72, height: 0.72, rx: 0.14 }),
          boardText(label, "board-label", Math.min(0.5, 1.2 / label.length)),
        ),
      ),
    );
    this.hover.replaceChildren();
    this.element.classList.toggle("board-playable", Boolean(view.playable));
    this.describe();
  }

  layOut() {
    const layout = new Layout(this.view);
    this.layout = layout;
    const { margin, rim, across, down } = layout;
    const shade = (/** @type {Side} */ side) =>
      svg(
        "radialGradient",
        { id: `${this.id}-${side}`, cx: 0.36, cy: 0.3, r: 0.75 },
        svg("stop", { offset: 0, class: `board-${side}-lit` }),
        svg("stop", { offset: 1, class: `board-${side}-shade` }),
      );
    const viewBox = `${-margin} ${-rim} ${across} ${down}`;
    const picture = svg("svg", { viewBox, "aria-hidden": "true" }, shade("x"), shade("o"));
    const coordinates = this.view.bare ? [] : layout.coordinates();
    picture.append(...layout.grid(), ...coordinates, this.hover, this.pieces);
    this.element.className = `board board-${layout.look}`;
    this.element.style.setProperty("--ratio", `${across / down}`);
    // Lines of a whole number of the screen's own pixels are all equally thick.
    const line = Math.max(1, Math.floor(devicePixelRatio)) / devicePixelRatio;
    this.element.style.setProperty("--hairline", `${line}px`);
    this.element.replaceChildren(picture, ...(this.onPick ? [this.makeCells()] : []));
    if (!this.onPick) this.element.setAttribute("role", "img");
  }

  /** The invisible cells over the picture, for pointers, keys and screen readers. */
  makeCells() {
    const { width, height, margin, rim, across, down, discs } = this.layout;
    const part = (/** @type {string} */ role) => {
      const element = document.createElement("div");
      element.setAttribute("role", role);
      return element;
    };
    const grid = part("grid");
    const keys = discs ? "choose a column, and Enter drops a disc" : "move, and Enter plays";
    grid.setAttribute("aria-label", `Board. Arrow keys ${keys}.`);
    const sides = [rim / down, rim / across, margin / down, margin / across];
    grid.style.inset = sides.map((share) => `${100 * share}%`).join(" ");
    grid.onpointerleave = () => this.hover.replaceChildren();
    this.cells.clear();
    for (const y of upTo(height)) {
      const row = grid.appendChild(part("row"));
      for (const x of upTo(width)) {
        const element = row.appendChild(part("gridcell"));
        element.tabIndex = x === width >> 1 && y === (discs ? 0 : height >> 1) ? 0 : -1;
        this.listen(element, x, y);
      }
    }
    return grid;
  }

  /** @param {HTMLElement} element @param {number} x @param {number} y */
  listen(element, x, y) {
    const cell = this.layout.cellAt(x, y);
    let touched = false;
    this.cells.set(cell, element);
    element.dataset.cell = cell;
    element.onpointerdown = (event) => (touched = event.pointerType === "touch");
    element.onclick = () => {
      const isSmall = element.offsetWidth < (this.layout.discs ? COLUMN_PX : FINGER_PX);
      this.onPick?.(this.aimedAt(x, y), touched && isSmall);
    };
    element.onfocus = () => {
      for (const other of this.cells.values()) other.tabIndex = other === element ? 0 : -1;
      if (this.layout.discs && !touched) this.showNext(this.aimedAt(x, y));
    };
    element.onpointerenter = ({ pointerType }) => {
      if (pointerType !== "touch") this.showNext(this.aimedAt(x, y));
    };
    element.onkeydown = (event) => {
      const step = ARROWS[event.key];
      if (step) this.cells.get(this.layout.cellAt(x + step[0], y + step[1]))?.focus();
      else if (event.key !== "Enter" && event.key !== " ") return;
      else if (!event.repeat) this.onPick?.(this.aimedAt(x, y), false);
      event.preventDefault();
    };
  }

  /** In a rack that is the column's lowest free cell. @param {number} x @param {number} y */
  aimedAt(x, y) {
    const { layout } = this;
    const column = upTo(layout.discs ? layout.height : 0).map((row) => layout.cellAt(x, row));
    return column.filter((cell) => !this.stoneAt(cell)).at(-1) ?? layout.cellAt(x, y);
  }

  /** @param {string} cell */
  stoneAt(cell) {
    return this.stones.find((stone) => stone.cell === cell);
  }

  /** Draws faintly the stone that a pick would place. @param {string} cell */
  showNext(cell) {
    const { playable, legal } = this.view;
    const open = playable && (legal?.includes(cell) ?? !this.stoneAt(cell));
    this.hover.replaceChildren(open ? this.piece(cell, this.turn, "") : "");
  }

  /** Says in words what the picture shows. */
  describe() {
    const { rules, moves, line = [], forbidden = [], marks = [], pending } = this.view;
    const { last } = this;
    if (!this.onPick) {
      const label = last ? `Board after move ${moves.length}, ${last}` : "Empty board";
      this.element.setAttribute("aria-label", label);
    }
    for (const [cell, element] of this.cells) {
      const stone = this.stoneAt(cell);
      const words = [
        cell,
        stone && sideName(rules, stone.side),
        cell === last && "last move",
        line.includes(cell) && "winning line",
        forbidden.includes(cell) && "forbidden",
        ...marks
          .filter((mark) => mark.cell === cell)
          .map(
            (mark) =>
              ({
                hint: "suggested",
                good: "good move",
                bad: "mistake",
                note: `label ${mark.label}`,
                branch: "played next",
              })[mark.kind],
          ),
        cell === pending && "tap again to play",
      ];
      const label = words.filter(Boolean).join(", ");
      if (element.getAttribute("aria-label") !== label) element.setAttribute("aria-label", label);
    }
  }

  /** @param {string} cell @param {string} names @param {SVGElement[]} children */
  at(cell, names, ...children) {
    const { x, y } = this.layout.centre(cell);
    return svg("g", { class: names, transform: `translate(${x} ${y})` }, svg("g", {}, ...children));
  }

  /** @param {string} cell @param {Side} side @param {string} number */
  piece(cell, side, number) {
    const { look } = this.layout;
    const shapes = SHAPES[look](side, Boolean(number), `url(#${this.id}-${side})`);
    const [size, x, y] = look === "squares" ? [0.17, 0, -0.39] : [number.length > 2 ? 0.4 : 0.52];
    if (number) shapes.push(boardText(number, "board-number", size, x, y));
    const piece = this.at(cell, `board-piece board-${side}`, ...shapes);
    if (look === "discs") piece.style.setProperty("--fall", `${this.layout.centre(cell).y}`);
    return piece;
  }

  /** Points at a cell from both edges, since the finger hides it. @param {string} cell */
  crosshair(cell) {
    const { x, y } = this.layout.centre(cell);
    const d = `M0 ${y}H${this.layout.width}M${x} 0V${this.layout.height}`;
    return svg("path", { d, class: "board-crosshair" });
  }

  /** @param {string[]} line */
  winningLine(line) {
    if (this.layout.look !== "squares")
      return line.map((cell) => this.at(cell, "board-won", svg("circle", { r: 0.47 })));
    const points = line
      .map((cell) => this.layout.centre(cell))
      .sort((a, b) => a.x - b.x || a.y - b.y);
    const d = `M${points.map(({ x, y }) => `${x} ${y}`).join("L")}`;
    return [svg("path", { d, class: "board-won" })];
  }
}
