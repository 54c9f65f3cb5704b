// The dialogs that set up a game or a tournament.

import { app, go, houseRules, update } from "./app.js";
import { lookOf, parseRules, sideName } from "./board.js";
import { dialog, submit } from "./dialog.js";
import { h } from "./dom.js";
import { kept } from "./kept.js";
import { challenge, seek } from "./room.js";
import { save, saved } from "./saved.js";
import { chips, field, form } from "./widgets.js";
import {
  BIAS,
  CONNECT4,
  clockName,
  FORMATS,
  GOMOKU,
  RULE_SETS,
  rulesName,
  rulesText,
} from "./words.js";

/** @import { Child, Props } from "./dom.js" */
/** @import { Asker, Request } from "./wire.js" */

/** @typedef {Record<string, string>} Values */

const CLOCKS = ["60+1", "180+2", "300+3", "600+5"];
const FIRST_LEVEL = "2";
const LEVELS = ["a child", "a beginner", "a casual player", "a club player", "full strength"];

/** @type {Record<string, string>} */
const EXPLANATIONS = {
  swap2: "One player lays out three stones, and the other picks a side.",
  balanced: "The server lays out a few pieces that favour nobody.",
  swiss: "A few rounds, in which players with like scores meet.",
  round_robin: "Everyone meets everyone once.",
  knockout: "Ties of two games, whose losers are out. The best rated are kept apart.",
  arena: "Whoever is free is paired at once, until the time is up.",
};

/** The named rule sets, and the house's if it has others. @returns {[string, string][]} */
export const rulesOptions = () =>
  Object.entries({ ...RULE_SETS, [houseRules()]: rulesName(houseRules()) });

/** The ways in which a game can open. @param {string} rules @returns {[string, string][]} */
function startOptions(rules) {
  const hasStones = lookOf(rules) === "stones";
  return Object.entries({
    plain: "Empty board",
    ...(hasStones && { swap2: "Swap2" }),
    ...((hasStones || rules === CONNECT4) && { balanced: "Even" }),
  });
}

/** A form that repeats a game on an unusual board keeps that game's variant. @param {string} [variant] @returns {[string, string][]} */
function pieceOptions(variant) {
  const options = { "": "Go anywhere", gravity: "Fall" };
  return Object.entries(
    variant && !(variant in options) ? { ...options, [variant]: `As in ${variant}` } : options,
  );
}

/** Makes the first screen and the forms open on these rules. @param {string} rules */
export function preferRules(rules) {
  const names = ["pictures", "seek", "challenge", "bot"];
  const forms = names.map((name) => [name, { ...saved.forms[name], rules }]);
  save({ forms: { ...saved.forms, ...Object.fromEntries(forms) } });
}

/** What a form must hold to ask for this game. @param {{ rules: string, clock: string, start: string }} game @returns {Values} */
export function gameValues({ rules, clock, start }) {
  const [{ width, height, run, variant }, [seconds, increment = "0"]] = [
    parseRules(rules),
    clock.split("+"),
  ];
  const size = { rules: "other", width: `${width}`, height: `${height}`, run: `${run}`, variant };
  const time = { clock: "other", minutes: `${Number(seconds) / 60}`, increment };
  const isNamed = rulesOptions().some(([value]) => value === rules);
  return { start, ...(isNamed ? { rules } : size), ...(CLOCKS.includes(clock) ? { clock } : time) };
}

/** A form that is being filled in. */
class Draft {
  /** @param {Values} values */
  constructor(values) {
    this.values = values;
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
    const { rules, width, height, run, variant, clock, minutes, increment, start } = this.values;
    const size = `${width},${height},${run}`;
    const board = rules !== "other" ? rules : variant ? `${size},${variant}` : size;
    return {
      rules: board,
      clock: clock === "other" ? `${minutes}m+${increment}` : clock || undefined,
      start: startOptions(board).some(([value]) => value === start) ? start : "plain",
    };
  }

  rulesFields() {
    const side = { min: 3, max: 20, required: true };
    return [
      this.chips("Game", "rules", [...rulesOptions(), ["other", "Other"]]),
      this.values.rules === "other"
        ? [
            h(
              "div.fields",
              { key: "size" },
              this.input("Columns", "width", side),
              this.input("Rows", "height", side),
              this.input("In a row", "run", { ...side, max: 8 }),
            ),
            this.chips("Pieces", "variant", pieceOptions(this.values.variant)),
          ]
        : h("small", rulesText(this.values.rules)),
    ];
  }

  /** @param {boolean} untimed Whether the game may go without a clock. */
  termsFields(untimed) {
    const clocks = [...new Set([app.me?.clock ?? CLOCKS[0], ...CLOCKS])].sort(
      (a, b) => parseFloat(a) - parseFloat(b),
    );
    const game = this.rulesFields();
    const { rules, start } = this.terms();
    return [
      game,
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
      startOptions(rules).length > 1 && [
        this.chips("Opening", "start", startOptions(rules)),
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
}

/**
 * Defines a dialog with a form, which opens as it was last sent, and returns what opens it.
 * @param {string} name
 * @param {object} parts
 * @param {() => Values} [parts.defaults]
 * @param {(values: Values) => string} parts.title
 * @param {string | (() => string)} parts.verb
 * @param {(draft: Draft, values: Values) => Child} parts.fields
 * @param {(draft: Draft, values: Values) => [Request, Asker]} parts.request
 */
function formDialog(name, { defaults, title, verb, fields, request }) {
  const open = dialog(name, (/** @type {Values} */ values) => {
    const draft = new Draft(values);
    const send = () => {
      save({ forms: { ...saved.forms, [name]: values } });
      submit(...request(draft, values));
    };
    const last = h("button.button.primary.large", typeof verb === "string" ? verb : verb());
    return { title: title(values), body: form("form.stack", send, fields(draft, values), last) };
  });
  return (/** @type {Values} */ given = {}) => {
    const { clock = "", start = "plain" } = app.me ?? {};
    const house = { rules: houseRules(), clock, start, side: "" };
    const custom = { width: "10", height: "10", run: "4", minutes: "15", increment: "10" };
    open({ ...house, ...custom, ...defaults?.(), ...saved.forms[name], ...given });
  };
}

/**
 * Defines a dialog that asks only for a game's rules, and returns what opens it on some.
 * @param {string} name
 * @param {{ title: string, verb: () => string, request: (rules: string) => [Request, Asker] }} parts
 */
export function rulesDialog(name, { title, verb, request }) {
  const open = formDialog(name, {
    title: () => title,
    verb,
    fields: (draft) => draft.rulesFields(),
    request: (draft) => request(draft.terms().rules),
  });
  return (/** @type {string} */ rules) => open(gameValues({ rules, clock: "", start: "plain" }));
}

const ROOM_NAME = { type: "text", maxlength: 24, required: true, pattern: ".*\\S.*" };

export const setUpSeek = formDialog("seek", {
  title: () => "Set up a game",
  verb: "Look for an opponent",
  fields: (draft, values) => [
    draft.chips("Opponent, or a private room", "company", [
      ["anyone", "Anyone"],
      ["host", "Open a room"],
      ["guest", "Join a room"],
    ]),
    values.company !== "anyone" && draft.input("The room’s name", "room", ROOM_NAME),
    values.company !== "guest" && [draft.termsFields(!app.me?.clock), draft.sideField()],
  ],
  request(draft, { company, room }) {
    // One who joins asks for nothing, and so gets the game of the one who opened the room.
    if (company === "guest") return seek({ opponent: "human", room: room.trim(), joins: true });
    const opened = company === "host" && { room: room.trim(), opens: true };
    return seek({ ...draft.game(), opponent: "human", ...opened });
  },
});

export const setUpChallenge = formDialog("challenge", {
  title: ({ to }) => `Challenge ${to}`,
  verb: "Send the challenge",
  fields: (draft) => [draft.termsFields(!app.me?.clock), draft.sideField()],
  request: (draft, { to }) => challenge({ to, ...draft.game() }),
});

/** The level that the player last picked. */
export const usualLevel = () => Number(saved.forms.bot?.level ?? FIRST_LEVEL);

export const setUpSparring = formDialog("bot", {
  defaults: () => ({ clock: "", level: FIRST_LEVEL, pace: "fixed", coach: "on" }),
  title: () => "Play the bot",
  verb: "Start",
  fields: (draft, values) => [
    draft.chips("Strength", "pace", [
      ["fixed", "I pick the level"],
      ["auto", "Follow my results"],
    ]),
    values.pace === "fixed" &&
      draft.input(
        `Level ${values.level}: ${LEVELS[Math.round(Number(values.level)) - 1]}`,
        "level",
        { type: "range", min: 1, max: 5, step: 0.2 },
      ),
    draft.termsFields(true),
    draft.sideField(),
    draft.chips("Coach", "coach", [
      ["on", "Tell me of my mistakes"],
      ["off", "Silent"],
    ]),
  ],
  request(draft, { pace, coach }) {
    const level = pace === "auto" ? { auto_level: true } : { level: draft.number("level") };
    return seek({ ...draft.game(), ...level, opponent: "bot", coach: coach === "on" });
  },
});

/** The tournament that was asked for with no answer. Asked for again, it keeps its number. */
const unanswered = kept("unanswered", { terms: "", once: 0 });

/** @param {Values} values */
const isManual = ({ format, pace }) => format !== "arena" && pace === "manual";

export const setUpTournament = formDialog("tournament", {
  defaults: () => ({ format: "swiss", clock: app.me?.clock ?? "300+3" }),
  title: () => "New tournament",
  verb: "Open for entries",
  fields: (draft, values) => [
    draft.input("Name", "title", { type: "text", maxlength: 40, placeholder: "Optional" }),
    values.from
      ? draft.input(`How many of the best of ${values.source}`, "best", { min: 2, required: true })
      : [
          draft.chips("Format", "format", Object.entries(FORMATS)),
          h("small", EXPLANATIONS[values.format]),
        ],
    values.format === "round_robin" &&
      draft.chips("They meet", "times", [
        ["once", "Once"],
        ["twice", "Twice"],
      ]),
    values.format !== "arena" &&
      draft.chips("Each round starts", "pace", [
        ["auto", "By itself"],
        ["manual", "When I say"],
      ]),
    draft.termsFields(false),
    h(
      "div.fields",
      values.format === "swiss" &&
        draft.input("Rounds", "rounds", { min: 1, placeholder: "Enough" }),
      values.format === "arena" &&
        draft.input("Minutes in all", "length", { min: 1, placeholder: "Until stopped" }),
      !isManual(values) &&
        draft.input("Pause, in seconds", "pause", { min: 0, placeholder: "The usual" }),
    ),
  ],
  request(draft, values) {
    const { format, title, from, times } = values;
    const rounds = format === "swiss" ? draft.number("rounds") : undefined;
    const minutes = format === "arena" ? draft.number("length") : undefined;
    const terms = {
      format,
      name: title || undefined,
      ...draft.terms(),
      rounds,
      minutes,
      pause: isManual(values) ? undefined : draft.number("pause"),
      manual: isManual(values),
      double: format === "round_robin" && times === "twice",
      ...(from && { from: Number(from), best: draft.number("best") }),
    };
    if (unanswered.terms !== JSON.stringify(terms)) {
      unanswered.terms = JSON.stringify(terms);
      unanswered.once = Math.floor(Math.random() * Number.MAX_SAFE_INTEGER);
    }
    return [
      { type: "create_tournament", ...terms, once: unanswered.once },
      {
        tournament({ tournament }) {
          unanswered.terms = "";
          go(`tournament/${tournament}`);
        },
      },
    ];
  },
});
