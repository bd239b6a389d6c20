// A baseline as an adapter, so that it is reached the same way as the user's. It takes the name of a list.

import { adapterFor, type Implementation } from "../../conformance/adapters/implementation.js";
import { withOwnClock } from "../../conformance/adapters/own-clock.js";
import { reference } from "../../conformance/adapters/reference.js";
import { serveOn } from "../../conformance/adapters/serve.js";
import { asTracker, type List } from "./list.js";
import { LISTS, type ListName } from "./lists.js";
import { mapRunner } from "./map-runner.js";

async function implementationOf(name: ListName): Promise<Implementation> {
  if (name === "reference") return reference();
  const Class: new () => List = await LISTS[name]();
  const capabilities = name === "map" ? (["render", "retry", "edges"] as const) : (["render"] as const);
  const tracker = { capabilities, create: () => asTracker(new Class()) };
  return { name, version: "1", tracker, graph: name === "map" ? mapRunner : undefined };
}

const [name, clock] = process.argv.slice(2);
const adapter = adapterFor(await implementationOf(name as ListName));
await serveOn(clock === "inside" ? withOwnClock(adapter) : adapter, process.stdin, (text) =>
  process.stdout.write(text),
);
