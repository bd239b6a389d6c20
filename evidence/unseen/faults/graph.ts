import type { Entry } from "./fault.js";

const SERIAL = "validates";
const POOL = "eager continue limit";
const LEVELS = "validates parallel continue results refs";
const FLOW = "validates eager continue results limit refs";
const FAST = "eager fail-fast limit attempts allow-failure cancel";
const RESUME = "eager continue results refs attempts cancel resume";
const DURABLE = "eager continue results refs resume durable";
const FULL = `${FLOW} attempts allow-failure always skips targets cancel resume`;

export const GRAPH = {
  "cycle-is-refused-only-if-no-step-is-a-root": [POOL, "refuses-cycles"],
  "cycle-includes-the-path-that-led-to-it": [LEVELS, "cycle-is-real"],
  "duplicates-are-found-only-side-by-side": [FLOW, "refuses-duplicates"],
  "unknown-dependency-is-called-a-cycle": [SERIAL, "reason-is-true"],
  "results-lose-the-id-proto": [FLOW, "ids-are-exact results"],
  "repeated-dependency-is-awaited-twice": [POOL, "repeats-count-once runs-every-step eager"],
  "first-finished-dependency-starts-the-step": ["eager", "dependencies-first"],
  "level-follows-the-shortest-path": [LEVELS, "dependencies-first"],
  "join-starts-twice-if-replies-come-together": [POOL, "starts-once"],
  "eager-runner-waits-for-the-level": [FLOW, "eager"],
  "result-awaits-only-the-latest-start": ["eager", "result-comes-last"],
  "undeclared-pool-holds-ten-steps": [LEVELS, "parallel"],
  "slots-are-refilled-only-when-all-are-free": [POOL, "eager"],
  "limit-is-checked-once-for-all-ready-steps": [FULL, "limit"],
  "concurrency-stays-from-an-earlier-run": [FLOW, "eager parallel"],
  "failed-step-never-frees-its-slot": [POOL, "finishes continue eager"],
  "further-attempt-takes-no-slot": [FULL, "limit attempts"],
  "failure-stops-only-direct-dependents": [POOL, "failure-stops-dependents"],
  "only-the-dependency-that-ended-last-is-checked": [FLOW, "failure-stops-dependents"],
  "ok-follows-the-last-reply": [POOL, "ok-tells-failure"],
  "failure-stops-all-later-levels": [LEVELS, "continue parallel"],
  "failed-run-does-not-await-its-last-steps": [POOL, "continue"],
  "null-output-is-a-failure": ["", "any-output-succeeds ok-tells-failure runs-every-step"],
  "output-with-an-error-key-is-a-failure": [LEVELS, "any-output-succeeds ok-tells-failure results"],
  "results-turn-falsy-outputs-into-null": [FULL, "results any-output-succeeds"],
  "results-leave-out-indirect-dependents-of-a-failure": [FLOW, "results"],
  "step-without-a-map-gets-the-run-input": [SERIAL, "no-map-no-inputs"],
  "null-at-a-path-is-missing": [FLOW, "references-resolved"],
  "array-index-is-read-as-any-number": [LEVELS, "missing-path-fails"],
  "path-goes-into-strings": [FULL, "missing-path-fails"],
  "nested-strings-are-resolved": [LEVELS, "other-inputs-unchanged"],
  "references-reach-only-direct-dependencies": [FLOW, "references-resolved"],
  "missing-path-leaves-the-run-ok": [FULL, "missing-path-fails ok-tells-failure"],
  "attempts-are-read-as-retries": [FAST, "attempts"],
  "steps-share-one-count-of-errors": [RESUME, "attempts"],
  "further-attempt-gets-unresolved-inputs": [FULL, "attempts references-resolved"],
  "allowed-failure-is-not-tried-again": [FAST, "attempts allow-failure"],
  "allowed-missing-path-fails-the-run": [FULL, "allow-failure"],
  "always-step-starts-at-the-first-failure": [`${POOL} always`, "always dependencies-first"],
  "always-step-is-skipped-below-a-skipped-step": [FULL, "always"],
  "skip-stops-the-run-like-a-failure": ["eager skips", "skips"],
  "targets-take-only-direct-dependencies": [FULL, "targets"],
  "error-frees-its-slot-before-it-stops-the-run": [FAST, "fail-fast"],
  "later-output-clears-the-stop": ["eager fail-fast", "fail-fast"],
  "cancel-lets-queued-steps-start": [FULL, "cancel"],
  "cancelled-run-is-ok": [FAST, "cancel"],
  "second-resume-forgets-the-first-run": [RESUME, "resume"],
  "resume-runs-steps-with-falsy-outputs-again": [FULL, "resume"],
  "resume-keeps-the-attempts-used": [RESUME, "resume attempts"],
  "output-is-stored-only-at-the-next-reply": [DURABLE, "durable"],
} as const satisfies Record<string, Entry>;
