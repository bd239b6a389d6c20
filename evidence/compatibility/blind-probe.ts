// Probes one system as if its adapter had left out every claim and limit that a probe can find, and prints the proposal.
// It is a program of its own, since the Python for a module is chosen when dagcheck is loaded.
import { moduleAdapter } from "../../conformance/adapters/module/command.js";
import { probe } from "../../conformance/probe/probe.js";
import { child } from "../../conformance/protocol/child.js";
import type { Hello } from "../../conformance/protocol/hello.js";
import type { Subject } from "./subject.js";
import { SUBJECTS } from "./subjects.js";

/** Not `continue` beside `always`, which needs it. The probe still takes it back if it does not hold. */
const FINDABLE = ["stable", "validates", "parallel", "eager", "continue", "fail-fast"];
const LOADING_MS = 120_000;

function amend({ profiles, limits: _, ...hello }: Hello): Hello {
  const kept = Object.entries(profiles).map(([profile, claims]) => [
    profile,
    claims?.filter(
      (claim) => !FINDABLE.includes(claim) || (claim === "continue" && claims.includes("always")),
    ),
  ]);
  return { ...hello, profiles: Object.fromEntries(kept) };
}

const { command = [], module, timeout } = SUBJECTS.find(({ id }) => id === process.argv[2]) as Subject;
const started = module ? (await moduleAdapter(module, [], LOADING_MS)).command : command;
const { proposal } = await probe(Object.assign(child(started), { amend }), {
  timeout,
});
console.log(JSON.stringify(proposal));
