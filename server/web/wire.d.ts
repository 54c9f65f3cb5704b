// The server's events, for the type checker. tests/browser/wire.test.js holds them to the samples.

export type Side = "x" | "o";
export type Outcome = Side | "draw";
export type Offer = "draw" | "undo" | "rematch";
export type Swap2Step = "open" | "choose" | "add" | "choose_again";
export type BySide = Record<Side, number>;
export type Request = { type: string; [field: string]: unknown };

export interface Terms {
  rules?: string;
  clock?: string;
  start?: string;
}

export interface Welcome extends Terms {
  version: number;
  name: string;
  token: string;
  organiser: boolean;
  seated: boolean;
  ids: boolean;
  said: number;
  closed: boolean;
  owns?: string;
}

export interface Game extends Terms {
  game: number;
  rules: string;
  x: string;
  o: string;
  tournament?: number;
}

export interface Legal {
  side: Side;
  cells: string[];
  choices: (Side | "add")[];
}

/** What every event that changes a position says anew. */
export interface Turn {
  game: number;
  turn?: Side;
  left_ms?: BySide;
  forbidden?: string[];
  swap2?: Swap2Step;
  legal?: Legal;
}

export interface Started extends Game, Turn {
  you?: Side;
  moves: string[];
  level?: number;
  opening: number;
  rated: boolean;
  ratings?: BySide;
  asked: Offer[];
  vacated: boolean;
  tournament_name?: string;
}

export interface Ending {
  result: Outcome;
  reason: string;
  line?: string[];
  note?: string;
  unrated: boolean;
}

export interface GameListing extends Game {
  turn?: Side;
  left_ms?: BySide;
  plies: number;
  moves?: string[];
  result?: Outcome;
  line?: string[];
}

export interface PastGame extends Game, Omit<Ending, "note" | "unrated"> {
  opening: number;
  moves: string[];
  ended_at: number;
  you?: Side;
  level?: number;
  rated: boolean;
  corrected_from?: Outcome;
  annulled: boolean;
  tournament_name?: string;
}

export interface Player {
  name: string;
  state: string;
  kind: string;
  game?: number;
  organiser: boolean;
  muted: boolean;
}

export interface Challenge extends Terms {
  from: string;
  you?: Side;
}

export interface Chat {
  from: string;
  text: string;
  spectator?: boolean;
  lobby?: boolean;
  number: number;
}

export interface Rating {
  name: string;
  rating: number;
  deviation: number;
  games: number;
  provisional: boolean;
  kind: string;
}

export interface Standing {
  name: string;
  wins: number;
  draws: number;
  losses: number;
  kind: string;
}

export interface Entrant extends Standing {
  points: number;
  buchholz: number;
  sonneborn_berger: number;
  withdrawn: boolean;
  missed?: number;
  place: number;
  direct_encounter?: number;
  seed?: number;
  absence?: string;
}

export interface Pairing {
  round: number;
  x: number;
  o?: number;
  game?: number;
  result?: Outcome;
  over: boolean;
  deserted: boolean;
  mark?: string;
}

export interface Tie {
  round: number;
  upper?: number;
  lower?: number;
  upper_points: number;
  lower_points: number;
  winner?: number;
  by?: string;
}

export interface Tournament extends Terms {
  tournament: number;
  format: string;
  state: string;
  round: number;
  rules: string;
  players: Entrant[];
  pairings: Pairing[];
  entrants: number;
  rounds?: number;
  next_round_ms?: number;
  ends_in_ms?: number;
  stopping: boolean;
  name?: string;
  manual: boolean;
  double: boolean;
  held: boolean;
  waiting: boolean;
  closed: boolean;
  corrections: number;
  tie_breaks: string[];
  winners: string[];
  ties: Tie[];
}

export interface Candidate {
  cell: string;
  outlook: string;
  text: string;
  line?: string[];
}

export interface Verdict {
  ply: number;
  side: Side;
  cell: string;
  grade: string;
  error: boolean;
  text: string;
  advice: string;
  better: string[];
  reply?: string;
  mistake?: string;
  mistake_key?: string;
  score: number;
}

export interface Hint {
  game: number;
  ply: number;
  text: string;
  best: Candidate[];
}

export interface Review extends Pick<Game, "game" | "rules" | "x" | "o"> {
  you?: Side;
  moves: string[];
  line?: string[];
  verdicts: Verdict[];
  done: boolean;
  summary?: string;
  turning_ply?: number;
  content?: string;
  place?: number;
}

export interface Analysis {
  moves: string[];
  best: Candidate[];
  verdict?: Verdict;
  forbidden?: string[];
  legal?: Legal;
  result?: Outcome;
  line?: string[];
}

export interface Step {
  depth: number;
  text: string;
  cell?: string;
  is_fork: boolean;
}

export interface PlayedMove {
  cell: string;
  games: number;
  wins: number;
  draws: number;
  losses: number;
}

export interface Study {
  board: string;
  place: string;
  rules: string;
  turn: Side;
  stones: { cell: string; side: Side; number?: number }[];
  last?: string;
  moves?: string;
  result?: Outcome;
  line?: string[];
  forbidden: string[];
  flaw?: string;
  labels: { cell: string; text: string }[];
  comment?: string;
  comment_is_cut: boolean;
  depth: number;
  length: number;
  steps: Step[];
  branches: Step[];
  is_variation: boolean;
  title?: string;
  game: number;
  games: number;
  rows_up: boolean;
  can_undo: boolean;
  unsaved: boolean;
  changed: boolean;
  instead?: string;
  notes: string[];
  played?: {
    games: number;
    total: number;
    moves: PlayedMove[];
    latest: { order: string; text: string }[];
    partial: boolean;
  };
}

export interface Variation {
  moves: string[];
  outlook: string;
  text: string;
  proven: boolean;
  depth?: number;
}

export interface Thoughts {
  text: string;
  lines: Variation[];
  threat: string[];
  verdict?: Verdict;
  done: boolean;
  note?: string;
}

export interface Puzzle {
  rules: string;
  moves: string[];
  state: string;
  text: string;
  forbidden?: string[];
  legal?: Legal;
  line?: string[];
  refutation?: string[];
  solution?: string[];
  theme?: string;
  rating?: number;
  change?: number;
  retry: boolean;
  clue?: string;
  difficulty?: number;
  again: boolean;
}

export type CodeUse = "device" | "organiser" | "recovery";

/** The body of each event, by its `type`. */
export interface Events {
  welcome: Welcome;
  error: { code: string; message: string };
  waiting: { bot_after_ms?: number; room?: string };
  cancelled: object;
  started: Started;
  moved: Turn & { ply: number; side: Side; cell: string };
  chosen: Omit<Turn, "forbidden"> & {
    by: string;
    choice: Side | "add";
    x: string;
    o: string;
    you?: Side;
    swapped: boolean;
  };
  undone: Omit<Turn, "swap2"> & { moves: string[] };
  ended: Ending & { game: number };
  aborted: { game: number; note?: string };
  rated: { game: number; ratings: BySide; change: BySide };
  offered: { what: Offer; by: Side };
  declined: { what: Offer };
  away: { side: Side; grace_ms: number; awaited: boolean; paused: boolean; left_ms?: BySide };
  back: { side: Side; left_ms?: BySide };
  chat: Chat;
  games: {
    games: GameListing[];
    waiting: (Terms & { name: string; seek: number; opening: number })[];
  };
  boards: { games: GameListing[] };
  players: { players: Player[]; count: number; closed: boolean; wanted: string[] };
  challenged: Challenge;
  challenge_sent: { to: string };
  challenge_declined: { by: string; gone: boolean };
  challenge_withdrawn: { from: string };
  ratings: { rules: string; players: Rating[]; recounting: boolean };
  standings: { players: Standing[] };
  history: { games: PastGame[]; more: boolean };
  sgf: { game: number; content: string };
  tournaments: { tournaments: Tournament[] };
  tournament: Tournament;
  pong: object;
  done: object;
  hint: Hint;
  remark: { game: number; verdict?: Verdict };
  review: Review;
  analysis: Analysis;
  study: Study;
  download: { content: string; next?: number };
  thoughts: Thoughts;
  puzzle: Puzzle;
  progress: {
    rules: string;
    levels: number[];
    mistakes: { name: string; count: number; key?: string }[];
    reached: { rules: string; level: number; side?: Side }[];
  };
  code: {
    what: CodeUse;
    code: string;
    left_ms: number;
    name?: string;
    link?: string;
    modules: string[];
  };
  code_used: { what: CodeUse; name: string };
  corrected: { game: number; x: string; o: string; result?: Outcome };
  export: { content: string[]; next?: number };
}

export type Listeners = { [Type in keyof Events]?: (event: Events[Type]) => void };

/** Hears the answer to one request. `granted` follows any answer but a refusal. */
export type Asker = Listeners & { granted?: () => void };
