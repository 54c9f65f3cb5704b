// The dialogs that set up a game or a tournament.

import { app, ask, closeDialog, go, houseRules, openDialog, update } from "./app.js";
import { hasStones, sideName } from "./board.js";
import { h } from "./dom.js";
import { seek } from "./room.js";
import { save, saved } from "./saved.js";
import { chips, field, form } from "./widgets.js";
import { BIAS, clockName, FORMATS, GOMOKU, RULE_SETS, rulesName, rulesText } from "./words.js";

/** @import { Child, Props } from "./dom.js" */

const CLOCKS = ["60+1", "180+2", "300+3", "600+5"];
const FIRST_LEVEL = "2";
const LEVELS = ["a child", "a beginner", "a casual player", "a club player", "full strength"];

/** @type {Record<string, string>} */
const EXPLANATIONS = {
  swap2: "One player lays out three stones, and the other picks a side.",
  balanced: "The server lays out a few stones that favour nobody.",
  swiss: "A few rounds, in which players with like scores meet.",
  round_robin: "Everyone meets everyone once.",
  arena: "Whoever is free is paired at once, until the time is up.",
};

/** The named rule sets, and the house's if it has others. @returns {[string, string][]} */
export const rulesOptions = () =>
  Object.entries({ ...RULE_SETS, [houseRules()]: rulesName(houseRules()) });

/** A form that is being filled in. It opens as it was last sent. */
class Draft {
  /** @param {string} name @param {Record<string, string>} defaults */
  constructor(name, defaults = {}) {
    const house = {
      rules: houseRules(),
      clock: app.me?.clock ?? "",
      start: app.me?.start ?? "plain",
    };
    const custom = { width: "10", height: "10", run: "4", minutes: "15", increment: "10" };
    this.name = name;
    /** @type {Record<string, string>} */
    this.values = { ...house, ...custom, side: "", ...defaults, ...saved.forms[name] };
  }

  /** @param {string} legend @param {string} name @param {[string, string][]} options */
  chips(legend, name, options) {
    if (!options.some(([value]) => value === this.values[name])) this.values[name] = options[0][0];
    return chips(legend, options, this.values[name], (value) =>
      update(this.values, { [name]: value }),
    );
  }

  /** @param {Child} label @param {string} name @param {Props} props */
  input(label, name, props) {
    const oninput = (/** @type {{ target: HTMLInputElement }} */ { target }) =>
      update(this.values, { [name]: target.value });
    return field(
      label,
      h("input", { type: "number", ...props, value: this.values[name] ?? "", oninput }),
    );
  }

  /** @param {string} name */
  number(name) {
    return this.values[name] ? Number(this.values[name]) : undefined;
  }

  terms() {
    const { rules, width, height, run, clock, minutes, increment, start } = this.values;
    const board = rules === "other" ? `${width},${height},${run}` : rules;
    return {
      rules: board,
      clock: clock === "other" ? `${minutes}m+${increment}` : clock || undefined,
      start: hasStones(board) ? start : "plain",
    };
  }

  /** @param {boolean} untimed Whether the game may go without a clock. */
  termsFields(untimed) {
    const clocks = [...new Set([app.me?.clock ?? CLOCKS[0], ...CLOCKS])].sort(
      (a, b) => parseFloat(a) - parseFloat(b),
    );
    const side = { min: 3, max: 20, required: true };
    const game = this.chips("Game", "rules", [...rulesOptions(), ["other", "Other"]]);
    const { rules, start } = this.terms();
    return [
      game,
      this.values.rules === "other"
        ? h(
            "div.fields",
            { key: "size" },
            this.input("Columns", "width", side),
            this.input("Rows", "height", side),
            this.input("In a row", "run", { ...side, max: 8 }),
          )
        : h("small", rulesText(rules)),
      this.chips("Clock", "clock", [
        ...(untimed ? [/** @type {[string, string]} */ (["", "None"])] : []),
        ...clocks.map((clock) => /** @type {[string, string]} */ ([clock, clockName(clock)])),
        ["other", "Other"],
      ]),
      this.values.clock === "other" &&
        h(
          "div.fields",
          { key: "clock" },
          this.input("Minutes each", "minutes", {
            min: 0.25,
            max: 1440,
            step: "any",
            required: true,
          }),
          this.input("Seconds added a move", "increment", { min: 0, max: 3600, required: true }),
        ),
      hasStones(rules) && [
        this.chips("Opening", "start", [
          ["plain", "Empty board"],
          ["swap2", "Swap2"],
          ["balanced", "Even"],
        ]),
        h("small", EXPLANATIONS[start] ?? (rules === GOMOKU && BIAS)),
      ],
    ];
  }

  sideField() {
    const { rules, start } = this.terms();
    const [x, o] =
      start === "swap2"
        ? ["I open", "I choose"]
        : [`${sideName(rules, "x")}, first`, sideName(rules, "o")];
    return this.chips("Your side", "side", [
      ["", "By lot"],
      ["x", x],
      ["o", o],
    ]);
  }

  game() {
    return { ...this.terms(), side: this.values.side || undefined };
  }

  /** @param {string} title @param {string} verb @param {() => Child} fields @param {() => unknown} send */
  open(title, verb, fields, send) {
    const submit = () => {
      save({ forms: { ...saved.forms, [this.name]: this.values } });
      send();
      closeDialog();
    };
    openDialog(title, () =>
      form("form.stack", submit, fields(), h("button.button.primary.large", verb)),
    );
  }
}

export function setUpSeek() {
  const draft = new Draft("seek");
  const { values } = draft;
  const room = { type: "text", maxlength: 24, required: true, pattern: ".*\\S.*" };
  draft.open(
    "Set up a game",
    "Look for an opponent",
    () => [
      draft.chips("Opponent, or a private room", "company", [
        ["anyone", "Anyone"],
        ["host", "Open a room"],
        ["guest", "Join a room"],
      ]),
      values.company !== "anyone" && draft.input("The room’s name", "room", room),
      values.company !== "guest" && [draft.termsFields(!app.me?.clock), draft.sideField()],
    ],
    () => {
      // One who joins asks for nothing, and so gets the game of the one who opened the room.
      const game = values.company === "guest" ? {} : draft.game();
      const name = values.company === "anyone" ? undefined : values.room.trim();
      seek({ ...game, opponent: "human", room: name });
    },
  );
}

/** @param {string} to */
export function setUpChallenge(to) {
  const draft = new Draft("challenge");
  draft.open(
    `Challenge ${to}`,
    "Send the challenge",
    () => [draft.termsFields(!app.me?.clock), draft.sideField()],
    () => ask({ type: "challenge", to, ...draft.game() }),
  );
}

/** The level that the player last picked. */
export const usualLevel = () => Number(saved.forms.bot?.level ?? FIRST_LEVEL);

export function setUpSparring() {
  const draft = new Draft("bot", { clock: "", level: FIRST_LEVEL, pace: "fixed", coach: "on" });
  const { values } = draft;
  const label = () => `Level ${values.level}: ${LEVELS[Math.round(Number(values.level)) - 1]}`;
  draft.open(
    "Play the bot",
    "Start",
    () => [
      draft.chips("Strength", "pace", [
        ["fixed", "I pick the level"],
        ["auto", "Follow my results"],
      ]),
      values.pace === "fixed" &&
        draft.input(label(), "level", { type: "range", min: 1, max: 5, step: 0.2 }),
      draft.termsFields(true),
      draft.sideField(),
      draft.chips("Coach", "coach", [
        ["on", "Tell me of my mistakes"],
        ["off", "Silent"],
      ]),
    ],
    () => {
      const level =
        values.pace === "auto" ? { auto_level: true } : { level: draft.number("level") };
      seek({ ...draft.game(), ...level, opponent: "bot", coach: values.coach === "on" });
    },
  );
}

export function setUpTournament() {
  const draft = new Draft("tournament", {
    format: "swiss",
    clock: app.me?.clock ?? "300+3",
  });
  const { values } = draft;
  draft.open(
    "New tournament",
    "Open for entries",
    () => [
      draft.chips("Format", "format", Object.entries(FORMATS)),
      h("small", EXPLANATIONS[values.format]),
      draft.termsFields(false),
      h(
        "div.fields",
        values.format === "swiss" &&
          draft.input("Rounds", "rounds", { min: 1, placeholder: "Enough" }),
        values.format === "arena" &&
          draft.input("Minutes in all", "length", { min: 1, placeholder: "Until stopped" }),
        draft.input("Pause, in seconds", "pause", { min: 0, placeholder: "The usual" }),
      ),
    ],
    () => {
      const { format } = values;
      const rounds = format === "swiss" ? draft.number("rounds") : undefined;
      const minutes = format === "arena" ? draft.number("length") : undefined;
      const terms = { format, ...draft.terms(), rounds, minutes, pause: draft.number("pause") };
      ask(
        { type: "create_tournament", ...terms },
        { tournament: ({ tournament }) => go(`tournament/${tournament}`) },
      );
    },
  );
}
