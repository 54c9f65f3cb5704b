// The chapters of a walk, which may come in any order. Each begins in the lobby, where ada is the
// organiser and bob and cy are scripts. A step is a button's name or an act, and then its sign.

const tab = (name) => (world) => world.ada.tab(name);
const chip = (name) => (world) => world.ada.pick(name);
const fill = (label, text) => (world) => world.ada.fill(label, text);
const tap = (cell) => (world) => world.ada.touch(world.ada.cell(cell));
const once = (name) => (world) => world.steady.press(name);
const bobSends = (type, fields) => (world) => world.bob.send(type, fields);
const control = (name) => (world) => world.ada.control(name).waitFor();
const gone = (text) => (world) => world.ada.seesNo(text);
const checked = (name) => (world) =>
  world.ada.page.getByRole("radio", { name, exact: true, checked: true }).waitFor();

const TICTACTOE = { opponent: "human", rules: "3,3,3" };

async function seekAndRoom(step, pick) {
  const room = pick(["attic", "Straße", "ΚΉΠΟΣ"]);
  await step("Play", "the bot plays you in");
  await step("Invite", "scan this");
  await step("Close", gone("scan this"));
  await step("Cancel", "Pick a game");
  await step("Other game", "Set up a game");
  await step(chip("Open a room"), "The room’s name");
  await step(fill("The room’s name", room), "The room’s name");
  await step(chip("X, first"), checked("X, first"));
  await step("Look for an opponent", "Your friend taps");
  await step(bobSends("seek", { room, joins: true }), "Your move");
  await step("Abort", "Pick a game");
}

async function offersAndReview(step, pick) {
  await step(bobSends("seek", { ...TICTACTOE, side: "o", clock: "30m" }), control("Play bob"));
  await step("Play bob", "Your move");
  await step("Draw", "You have offered a draw");
  await step(tap("a1"), "a1, X, last move");
  await step(bobSends("move", { cell: "b2" }), gone("You have offered a draw"));
  await step(bobSends("draw"), "bob offers a draw");
  await step("Play on", control("Takeback"));
  await step(tap(pick(["c3", "a2"])), "Waiting for bob");
  await step("Takeback", "You have asked for a takeback");
  await step(bobSends("undo"), "Your move");
  await step(fill("Say something", "thank you"), "Your move");
  await step("Send", "thank you");
  await step(tap("b1"), "b1, X, last move");
  await step(bobSends("move", { cell: "c1" }), "c1, O, last move");
  await step("Resign", "Resign this game?");
  await step("Play on", "Your move");
  await step(tap("c3"), "c3, X, last move");
  await step(bobSends("move", { cell: "a3" }), "bob won");
  await step(bobSends("rematch"), "bob wants a rematch");
  await step("Decline", control("Rematch"));
  await step("Review", "The end.");
  await step("Next mistake", "Move 5, blunder");
  await step("Show the line", "Play could go");
  await step("To the game", "c1, O, last move");
  await step(once("Previous move"), "b1, X, last move");
  await step("Back", "Your commonest mistakes");
}

async function challenges(step, pick) {
  const cell = pick(["h8", "g7", "k10"]);
  await step(tab("People"), "Who is here");
  await step("Challenge bob", "Your side");
  await step("Send the challenge", "Waiting for bob to answer");
  await step(bobSends("decline", { from: "ada" }), gone("Waiting for bob to answer"));
  await step(bobSends("challenge", { to: "ada", rules: "gomoku", side: "o" }), "challenges you");
  await step("Accept", "Your move");
  await step(({ steady }) => steady.touch(steady.cell(cell)), `${cell}, tap again to play`);
  await step(`Play ${cell}`, `${cell}, Black, last move`);
  await step(bobSends("resign"), "You won");
  await step(bobSends("rematch"), "bob wants a rematch");
  await step("Accept rematch", "Waiting for bob");
  await step("Resign", "Resign this game?");
  await step("Yes, resign", "You resigned");
  await step("Rematch", control("Offered"));
  await step("Lobby", "Pick a game");
}

async function bot(step) {
  await step("Play the bot", "Strength");
  await step(({ ada }) => ada.page.getByRole("slider").fill("5"), "full strength");
  await step(chip("X, first"), checked("X, first"));
  await step("Start", "Your move");
  await step(tap("a1"), "b2, O, last move");
  await step(tap("b1"), "c1, O, last move");
  await step("Hint", "a3, suggested");
  await step(tap("c3"), "bot won");
  await step("Undo", "Your move");
  await step("Resign", "Resign this game?");
  await step("Yes, resign", "You resigned");
  await step("Lobby", "Pick a game");
}

async function puzzles(step) {
  await step(tab("Learn"), "Practise");
  await step("Solve puzzles", control("Answer"));
  await step(chip("Tic-tac-toe"), async ({ ada }) => {
    await ada.sees(/· Tic-tac-toe/);
    await ada.control("Answer").waitFor();
  });
  await step("Hint", ({ ada }) => ada.page.getByRole("button", { disabled: true }).waitFor());
  await step("Answer", "0 of 1 solved");
  await step("Next puzzle", control("Answer"));
  await step("Skip", control("Answer"));
  await step("Back", "Practise");
}

async function analysis(step, pick) {
  const cell = pick(["a1", "b2", "c1"]);
  await step(tab("Learn"), "Practise");
  await step("Open the analysis board", "Best for X");
  await step(tap(cell), "Best for O");
  await step(fill("Moves, SGF or a gomocalc link", "a1 b2 b1"), "Best for O");
  await step(({ ada }) => ada.page.getByLabel("gomocalc").press("Enter"), control("Try c1"));
  await step("Try c1", control("Try a3"));
  await step(once("Previous move"), control("Try c1"));
  await step("Back", "Practise");
}

async function watching(step, pick) {
  const winner = pick(["bob", "cy"]);
  const pair = async ({ bob, cy }) => {
    bob.send("seek", { ...TICTACTOE, side: "x" });
    cy.send("seek", TICTACTOE);
  };
  await step(pair, control("Watch bob v cy"));
  await step("Watch bob v cy", "You are watching");
  await step(bobSends("move", { cell: "b2" }), "b2, X, last move");
  await step(bobSends("chat", { text: "watch this" }), "watch this");
  await step("End game", "End this game");
  await step(`${winner} wins`, `${winner} won`);
  await step("Lobby", "Pick a game");
}

async function tournament(step) {
  await step(tab("Tournaments"), "None yet");
  await step("New tournament", "Format");
  await step(chip("Round robin"), "Everyone meets everyone");
  await step("Open for entries", "Nobody has entered yet");
  await step("Enter", "You are in");
  await step(bobSends("enter", { tournament: 1 }), ({ ada }) =>
    ada.page.getByRole("row", { name: "bob" }).waitFor(),
  );
  await step("End", "hold it instead");
  await step("Cancel", gone("hold it instead"));
  await step("Start", "pairs its 2 players");
  await step("Start now", control("Resign"));
  await step(bobSends("resign"), "You won");
  await step("Standings", "ada won");
  await step(
    ({ ada }) => ada.touch(ada.page.getByRole("button", { name: /^Correct game/ })),
    "is a win for ada",
  );
  await step("Draw", "will be a draw");
  await step("Correct it", "share first place");
  await step("OK", gone("has corrected"));
  await step("Print", "What to print");
}

async function peopleAndSettings(step, pick) {
  await step(bobSends("chat", { text: "good evening", lobby: true }), "unread");
  await step(tab("People"), "good evening");
  await step("More about cy", "As the organiser");
  await step("Mute for everyone", /· muted/);
  await step("More about cy", "As the organiser");
  await step("Let them speak again", gone(/· muted/));
  await step(tab("Ratings"), "All games");
  const rules = pick(["Renju", "Caro"]);
  await step(chip(rules), checked(rules));
  await step("ada", "You play as");
  await step(chip("Off"), checked("Off"));
  await step(chip("Keep out"), checked("Keep out"));
  await step(chip("Let in"), checked("Let in"));
  await step(pick(["Use this name on another device", "Add an organiser"]), "It works once");
  await step("Close", gone("It works once"));
  await step("Change name", "No sign-up");
  await step("Go back as ada", "You play as");
}

export const CHAPTERS = [
  seekAndRoom,
  offersAndReview,
  challenges,
  bot,
  puzzles,
  analysis,
  watching,
  tournament,
  peopleAndSettings,
];
