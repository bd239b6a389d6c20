import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { ancestorsIn, hasCycle } from "../../../src/model/order.js";
import { isHigher, isTerminal } from "../../../src/model/tracker.js";
import { createTracker } from "../../../src/model/tracker-list.js";
import { referenceTracker } from "../../adapters/reference-tracker.js";
import { trackerHistory } from "./arbitraries.js";

const OPTIONAL = ["render", "retry", "causes", "edges", "queue", "subtasks"];

/** Makes a call, and says whether its answer reports a change. */
function make(tracker, { op, ...params }) {
  const answer = op === "add" ? tracker.add(params) : tracker[op](params.id, params.status ?? params.on);
  if (op === "add" || op === "claim") return answer !== undefined && answer !== null;
  return (op === "link" ? answer.changed : answer) === true;
}

const SUBJECTS = ["forced", "strict"].flatMap((claim) => {
  const strict = claim === "strict";
  const engine = referenceTracker(strict);
  return [
    { name: `the ${claim} model`, claim, create: () => createTracker({ strict }) },
    { name: `the ${claim} engine`, claim, create: () => engine.create() },
  ];
});

describe.each(SUBJECTS)("$name", ({ claim, create }) => {
  /** Checks a law on the tracker after a history, and on each call with the list before and after it. */
  function forAllHistories(law) {
    const histories = trackerHistory({ capabilities: [claim, ...OPTIONAL], maxCalls: 25 });
    const property = fc.property(histories, (calls) => {
      const tracker = create();
      const parents = calls.filter(({ op }) => op === "add").map(({ parent }) => parent);
      // Here a task depends on its subtasks too.
      const listed = () =>
        tracker.list().map((task, _, { length }) => {
          const subtasks = parents
            .slice(0, length)
            .flatMap((parent, at) => (parent === task.id ? at + 1 : []));
          return { ...task, depends_on: [...task.depends_on, ...subtasks] };
        });
      law(
        tracker,
        calls.map((call) => ({ call, before: listed(), changed: make(tracker, call), after: listed() })),
      );
    });
    fc.assert(property, { seed: 1, numRuns: 40 });
  }
  const forAllCalls = (law) => forAllHistories((_, steps) => steps.forEach(law));
  const withStatus = (tracker, status) => tracker.list().filter((task) => task.status === status);

  it("moves no status backward, except by a retry, a link or a new subtask", () =>
    forAllCalls(({ call, before, after }) => {
      const mayFall = (id) => call.op === "retry" || id === (call.op === "link" ? call.id : call.parent);
      for (const { id, status: was } of before) {
        const { status } = after[id - 1];
        if (status !== was && !mayFall(id)) expect(!isTerminal(was) && isHigher(status, was)).toBe(true);
      }
    }));

  it("keeps a task blocked exactly while it has an unfinished prerequisite", () =>
    forAllCalls(({ call, before, after }) => {
      for (const { id, status, depends_on } of after) {
        const waits = depends_on.some((on) => after[on - 1].status !== "SUCCEEDED");
        const wasBlocked = (before[id - 1]?.status ?? "BLOCKED") === "BLOCKED";
        const isForced = call.op === "change" && call.id === id;
        if (status === "BLOCKED") expect(waits).toBe(true);
        if (status === "READY_TO_EXECUTE" && wasBlocked && !isForced) expect(waits).toBe(false);
      }
    }));

  it("leaves no task blocked on a failure", () =>
    forAllCalls(({ after }) => {
      for (const { id, depends_on } of after.filter(({ status }) => status === "BLOCKED")) {
        const awaited = claim === "strict" ? ancestorsIn(after)(id) : depends_on;
        expect(awaited.map((on) => after[on - 1].status)).not.toContain("FAILED");
      }
    }));

  it("changes the list exactly when a call says so", () =>
    forAllCalls(({ before, changed, after }) => {
      expect(JSON.stringify(after) !== JSON.stringify(before)).toBe(changed);
    }));

  it("lets no cycle of prerequisites form", () =>
    forAllCalls(({ after }) => expect(hasCycle(after)).toBe(false)));

  it("gives causes for the failed tasks alone, and each cause is its own", () =>
    forAllHistories((tracker) => {
      for (const { id, status } of tracker.list()) {
        expect(tracker.causes(id).length > 0).toBe(status === "FAILED");
        for (const cause of tracker.causes(id)) expect(tracker.causes(cause)).toEqual([cause]);
      }
    }));

  it("has no failure left once every cause has been retried", () =>
    forAllHistories((tracker) => {
      while (withStatus(tracker, "FAILED").some(({ id }) => tracker.retry(id)));
      expect(withStatus(tracker, "FAILED")).toEqual([]);
    }));

  it("hands out each ready task once, in the order that next foretells", () =>
    forAllHistories((tracker) => {
      const ready = withStatus(tracker, "READY_TO_EXECUTE").map(({ id }) => id);
      const turns = ready.map(() => [tracker.next(), tracker.claim()]);
      expect(turns.filter(([next, claimed]) => next !== claimed)).toEqual([]);
      expect(turns.map(([next]) => next).sort((a, b) => a - b)).toEqual(ready);
      expect(tracker.claim() ?? null).toBeNull();
    }));

  it("leaves nothing blocked once all that can be done is done", () =>
    forAllHistories((tracker) => {
      const isActive = ({ status }) => status === "READY_TO_EXECUTE" || status === "IN_PROGRESS";
      while (tracker.list().some((task) => isActive(task) && tracker.change(task.id, "SUCCEEDED")));
      expect(tracker.list().filter(({ status }) => status !== "SUCCEEDED" && status !== "FAILED")).toEqual(
        [],
      );
    }));
});
