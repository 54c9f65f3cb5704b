import { Board } from "../../../../server/web/board.js";

// A block of its own, since the board's code shares this module in the written page.
{
  /** The rows that the list grows by. A browser is slow to lay out many thousands. */
  const BATCH = 200;
  const [WIDTH, HEIGHT, EDGE] = [400, 100, 6];

  const byId = (/** @type {string} */ id) =>
    /** @type {HTMLElement} */ (document.getElementById(id));
  const choice = (/** @type {string} */ id) => /** @type {HTMLSelectElement} */ (byId(id));
  const words = (text = "") => text.split(" ").filter(Boolean);

  const rows = /** @type {HTMLTemplateElement} */ (byId("games")).content.querySelectorAll("tr");
  const games = Array.from(rows, (row) => {
    const [number = "", x = "", o = "", result = "", reason = ""] = Array.from(
      row.cells,
      (cell) => cell.textContent ?? "",
    );
    return { row, number, x, o, result, reason };
  }).sort((a, b) => Number(a.number) - Number(b.number));

  const board = new Board();
  let listed = games;
  let shown = 0;
  let game = games[0];
  let ply = 0;

  /** Lists the games that the filters let through. */
  const filter = () => {
    const [name, kind] = [choice("player").value, choice("kind").value];
    listed = games.filter(({ row, x, o, result, reason }) => {
      const [winner, loser] = result === "X won" ? [x, o] : [o, x];
      if (name && name !== x && name !== o) return false;
      if (kind === "drawn") return result === "draw";
      if (kind === "all" || result === "draw") return kind === "all";
      if (name && name !== (kind === "won" ? winner : loser)) return false;
      return kind !== "forfeits" || "fault" in row.dataset || reason === "abandoned";
    });
    byId("count").textContent = `${listed.length} of ${games.length}`;
    byId("list").replaceChildren();
    shown = 0;
    listMore();
    if (listed[0]) open(listed[0]);
  };

  const listMore = () => {
    byId("list").append(...listed.slice(shown, shown + BATCH).map(({ row }) => row));
    shown += BATCH;
    byId("more").hidden = shown >= listed.length;
  };

  /** @param {(typeof games)[number]} next */
  const open = (next) => {
    game?.row.removeAttribute("aria-current");
    game = next;
    const { row, number, x, o, result, reason } = next;
    row.setAttribute("aria-current", "true");
    byId("players").textContent = `Game ${number}: ${x} (X) against ${o} (O)`;
    const story = row.dataset.fault ? `: ${row.dataset.fault}` : "";
    byId("outcome").textContent = `${result}${reason ? ` (${reason})` : ""}${story}`;
    step(Infinity);
  };

  /** @param {number} to The number of moves to show. */
  const step = (to) => {
    if (!game) return;
    const data = game.row.dataset;
    const [moves, evals] = [words(data.moves), (data.evals ?? "").split(";")];
    ply = Math.max(0, Math.min(moves.length, to));
    const line = ply === moves.length ? words(data.line) : [];
    const [rules, rowsUp] = [data.rules ?? "", "up" in data];
    board.draw({ rules, moves: moves.slice(0, ply), line, numbered: true, rowsUp });
    const thought = ply <= Number(data.opening ?? 0) ? "the opening" : evals[ply - 1];
    const move = `${ply}. ${ply % 2 ? "X" : "O"} ${moves[ply - 1]}${thought ? `: ${thought}` : ""}`;
    byId("move").textContent = ply ? move : "The empty board";
    drawGraph(evals);
  };

  /**
   * Each player's values, for X and on one scale. A proven result lies on the edge.
   * @param {string[]} evals
   */
  const drawGraph = (evals) => {
    const values = evals.map((text, index) => {
      const [, sign, mate, size] = /^value ([+-]?)(M?)([\d.]+)/.exec(text) ?? [];
      const forMover = (sign === "-" ? -1 : 1) * (mate ? Infinity : Number(size));
      return index % 2 ? -forMover : forMover;
    });
    const reach = Math.max(...values.filter(Number.isFinite).map(Math.abs), 0) || 1;
    const across = (/** @type {number} */ n) => EDGE + ((WIDTH - 2 * EDGE) * n) / values.length;
    const down = (/** @type {number} */ value) =>
      HEIGHT / 2 - (HEIGHT / 2 - EDGE) * Math.max(-1, Math.min(1, (0.85 * value) / reach));
    const curves = ["x", "o"].map((side, parity) => {
      const points = values.flatMap((value, index) =>
        index % 2 === parity && !Number.isNaN(value) ? [[across(index + 1), down(value)]] : [],
      );
      const dots = points.map(([cx, cy]) => `<circle cx="${cx}" cy="${cy}" r="1.8"/>`).join("");
      return points.length ? `<g class="${side}"><path d="M${points.join("L")}"/>${dots}</g>` : "";
    });
    const isEmpty = curves.every((curve) => !curve);
    byId("graph").style.display = isEmpty ? "none" : "";
    byId("key").hidden = isEmpty;
    const silent = [game?.x, game?.o].filter((_, side) => !curves[side]);
    byId("silent").textContent = silent.length ? `No values from ${silent.join(" or ")}.` : "";
    // Only numbers go into this markup.
    byId("graph").innerHTML = `
      <line x1="0" x2="${WIDTH}" y1="${HEIGHT / 2}" y2="${HEIGHT / 2}"/>
      <line x1="${across(ply)}" x2="${across(ply)}" y1="0" y2="${HEIGHT}"/>
      <text x="3" y="${down(reach)}">+${reach}</text>
      <text x="3" y="${down(-reach) + EDGE}">−${reach}</text>${curves.join("")}`;
  };

  const names = [...new Set(games.flatMap(({ x, o }) => [x, o]))].sort();
  for (const name of names) choice("player").append(new Option(name, name));
  byId("board").append(board.element);
  for (const id of ["player", "kind"]) byId(id).addEventListener("change", filter);
  byId("more").addEventListener("click", listMore);
  for (const each of games) each.row.addEventListener("click", () => open(each));
  byId("graph").addEventListener("click", (event) => {
    const { left, width } = byId("graph").getBoundingClientRect();
    const share = (((event.clientX - left) / width) * WIDTH - EDGE) / (WIDTH - 2 * EDGE);
    step(Math.round(share * words(game?.row.dataset.moves).length));
  });
  const steps = { first: -Infinity, back: -1, forward: 1, last: Infinity };
  for (const [id, by] of Object.entries(steps)) {
    byId(id).addEventListener("click", () => step(ply + by));
  }
  addEventListener("keydown", ({ key, target }) => {
    const by = { ArrowLeft: -1, ArrowRight: 1 }[key];
    if (by && !(target instanceof HTMLSelectElement)) step(ply + by);
  });
  filter();
}
