import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { folder } from "./programs.js";

const ROOT = join(import.meta.dirname, "../..");

/** A statement for each sample, which compiles only if the sample has the type of its event. */
function claims(file, typeFor) {
  const lines = readFileSync(join(ROOT, "protocol/tests/wire", file), "utf8").split("\n");
  const events = lines.filter((line) => line.startsWith("{")).map((line) => JSON.parse(line));
  assert.ok(events.length > 30);
  return events.map(
    ({ type, ...body }) => `(${JSON.stringify(body)}) satisfies ${typeFor(`Events["${type}"]`)};`,
  );
}

test("wire.d.ts has exactly the fields of the wire's samples, and knows which may be absent", (t) => {
  const home = folder(t);
  const source = [
    `import type { Events } from ${JSON.stringify(join(ROOT, "server/web/wire.js"))};`,
    "type Full<T> = T extends object ? { [Field in keyof T]-?: Full<T[Field]> } : T;",
    ...claims("events.jsonl", (type) => `Full<${type}>`),
    ...claims("snapshots/wire__growth__least_events.snap", (type) => type),
  ];
  writeFileSync(join(home, "samples.ts"), source.join("\n"));
  const flags = ["--strict", "--noEmit", "samples.ts"];
  const { status, stdout } = spawnSync("tsc", flags, { cwd: home, encoding: "utf8" });
  assert.equal(status, 0, stdout);
});
