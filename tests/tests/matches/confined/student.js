// A script that takes the first free cell of 3 by 3, once it has used its scratch folder.

const fs = require("node:fs");
const os = require("node:os");

fs.writeFileSync(`${os.tmpdir()}/notes`, `${process.memoryUsage().rss}`);
const cells = ["a1", "b1", "c1", "a2", "b2", "c2", "a3", "b3", "c3"];
const send = (message) => console.log(JSON.stringify(message));
let game;

send({ type: "hello", version: 2, name: "student" });
require("node:readline")
  .createInterface({ input: process.stdin })
  .on("line", (line) => {
    const event = JSON.parse(line);
    if (event.type === "welcome" || event.type === "ended") return send({ type: "seek" });
    if (event.type === "started") game = event;
    if (event.type === "moved") game.moves.push(event.cell);
    if (game && event.turn === game.you) {
      send({ type: "move", cell: cells.find((cell) => !game.moves.includes(cell)) });
    }
  });
