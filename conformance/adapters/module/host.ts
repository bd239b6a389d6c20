// The process that holds a JavaScript module. See bridge.ts, which starts it.

import { writeFileSync } from "node:fs";
import { Socket } from "node:net";
import { PROFILE_NAMES } from "../../profiles/registry.js";
import { HELLO } from "../../protocol/messages.js";
import { handle } from "../../protocol/profile-protocol.js";
import type { Adapter } from "../../protocol/server.js";
import { adapterFor, helloOf } from "../implementation.js";
import { withOwnClock } from "../own-clock.js";
import { serveOn } from "../serve.js";
import { DESCRIBE, type Introduction } from "./description.js";
import { type Exported, implementationIn } from "./exported.js";

function adapterOf({ implementation: exported, names, problems }: Exported, given: Introduction): Adapter {
  const implementation = { name: given.name, version: given.version, ...exported };
  const found = PROFILE_NAMES.flatMap((name) => {
    const part = implementation[name];
    return part ? [[name, { capabilities: [...part.capabilities] }]] : [];
  });
  return withOwnClock((ask) => {
    const service = adapterFor(implementation)(ask);
    const handlers = [
      handle(DESCRIBE, () => ({
        profiles: Object.fromEntries(found),
        problems,
        names,
        limits: { ...implementation.limits },
      })),
      handle(HELLO, () => ({ ...helloOf(implementation), profiles: given.profiles })),
      ...service.handlers.filter(({ method }) => method.name !== HELLO.name),
    ];
    return { ...service, handlers };
  });
}

function unfit(file: string, problem: string): Adapter {
  const handlers = [
    handle(DESCRIBE, () => ({ profiles: {}, problems: [problem] })),
    handle(HELLO, () => Promise.reject(`${file} ${problem}`)),
  ];
  return () => ({ handlers });
}

const [file = "", given = "{}"] = process.argv.splice(2);
const found = await implementationIn(file);
await serveOn(
  typeof found === "string" ? unfit(file, found) : adapterOf(found, JSON.parse(given) as Introduction),
  new Socket({ fd: 3, writable: false }),
  (text) => writeFileSync(4, text),
);
// The module may have left timers running.
process.exit();
