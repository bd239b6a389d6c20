import type { Implementation } from "../../conformance/adapters/implementation.js";
import { CAPABILITIES, type Capability } from "../../conformance/profiles/registry.js";
import { BoardStore } from "./board-store.js";
import { FullRunner } from "./full-runner.js";
import { List } from "./list.js";
import { guardedBy, PlainBoard } from "./plain-board.js";
import { Planner } from "./planner.js";
import { Sorter } from "./sorter.js";
import { Journal, RowStore } from "./store.js";

type Profiles = Omit<Implementation, "name" | "version">;
type Claims = readonly Capability[];

/** Each builder passes the objects that it makes through a function that may change them. */
type Alter<Sound> = (sound: Sound) => Sound;

const asIs = <Sound>(sound: Sound): Sound => sound;

const but = (...left: Capability[]): Claims => CAPABILITIES.tracker.filter((claim) => !left.includes(claim));

export const EVERY_TRACKER_CLAIM = but("strict");
export const EVERY_BOARD_CLAIM = CAPABILITIES.board.filter((claim) => claim !== "cancel-blocks");
/** A fault that replaces `add` or `set` would also break the guards and subtasks, so it does not claim them. */
const BOARD_CLAIMS = EVERY_BOARD_CLAIM.filter((claim) => !/^(guards-|refuses-unknown|subtasks)/.test(claim));

export function order(alter: Alter<Sorter> = asIs, claims: Claims = CAPABILITIES.order): Profiles {
  const capabilities = claims as Capability<"order">[];
  return { order: { capabilities, sort: (nodes) => alter(new Sorter()).sort(nodes) } };
}

export function plan(alter: Alter<Planner> = asIs, claims: Claims = CAPABILITIES.plan): Profiles {
  const capabilities = claims as Capability<"plan">[];
  return {
    plan: { capabilities, execute: (steps, callTool) => alter(new Planner()).execute(steps, callTool) },
  };
}

/** A runner with every capability but `fail-fast`, or one that fails fast if it claims that. */
export function graph(
  alter: Alter<FullRunner> = asIs,
  claims: Claims = CAPABILITIES.graph.filter((claim) => claim !== "fail-fast"),
): Profiles {
  let latest = new FullRunner();
  return {
    graph: {
      capabilities: claims as Capability<"graph">[],
      run(run, runStep) {
        const settings = { failsFast: claims.includes("fail-fast"), previous: latest.checkpoint() };
        latest = alter(Object.assign(new FullRunner(), settings));
        return latest.run(run, runStep);
      },
      cancel: () => latest.cancel(),
    },
  };
}

/** In memory, and over a journal if `durable` is claimed. The cases of `scale` take seconds, so few faults claim it. */
export function tracker(alter: Alter<List> = asIs, claims: Claims = but("strict", "scale")): Profiles {
  const create = (): List => alter(Object.assign(new List(), { strict: claims.includes("strict") }));
  const capabilities = claims as Capability<"tracker">[];
  return { tracker: { capabilities, create, open: (path) => new Journal(create(), path).tracker() } };
}

export function storedRows(
  alter: Alter<RowStore> = asIs,
  claims: Claims = but("strict", "shared", "scale"),
): Profiles {
  const create = (): List => Object.assign(new List(), { strict: claims.includes("strict") });
  const capabilities = claims as Capability<"tracker">[];
  return { tracker: { capabilities, create, open: (path) => alter(new RowStore(create(), path)).tracker() } };
}

export function journal(alter: Alter<Journal> = asIs, claims: Claims = but("strict", "scale")): Profiles {
  const create = (): List => Object.assign(new List(), { strict: claims.includes("strict") });
  const capabilities = claims as Capability<"tracker">[];
  return { tracker: { capabilities, create, open: (path) => alter(new Journal(create(), path)).tracker() } };
}

export function board(alter: Alter<PlainBoard> = asIs, claims: Claims = BOARD_CLAIMS): Profiles {
  const create = (): PlainBoard => alter(new PlainBoard(claims.includes("cancel-frees"), guardedBy(claims)));
  const capabilities = claims as Capability<"board">[];
  return { board: { capabilities, create, open: (folder) => new BoardStore(folder, create).asBoard() } };
}

export function storedBoard(alter: Alter<BoardStore> = asIs, claims: Claims = BOARD_CLAIMS): Profiles {
  const create = (): PlainBoard => new PlainBoard(claims.includes("cancel-frees"), guardedBy(claims));
  const capabilities = claims as Capability<"board">[];
  return {
    board: { capabilities, create, open: (folder) => alter(new BoardStore(folder, create)).asBoard() },
  };
}

/** Every profile, with no fault. */
export function everything(name: string): Implementation {
  return {
    name,
    version: "0",
    ...order(),
    ...plan(),
    ...journal(asIs, EVERY_TRACKER_CLAIM),
    ...board(asIs, EVERY_BOARD_CLAIM),
    ...graph(),
  };
}
