import { z } from "zod";
import { STATES, type State } from "../../../src/model/board.js";
import { empty } from "../../protocol/messages.js";
import { type Awaitable, isRefusal, type Method, method, refusable } from "../../protocol/method.js";
import { handle, type ProfileProtocol } from "../../protocol/profile-protocol.js";
import { holder } from "../histories/holder.js";

const CAPABILITIES = [
  "start",
  "hold",
  "cancel-frees",
  "cancel-blocks",
  "reopen",
  "link",
  "refuses-cycles",
  "unlink",
  "remove",
  "next",
  "list",
  "guards-start",
  "guards-done",
  "refuses-unknown",
  "refuses-unknown-links",
  "subtasks",
  "durable",
  "shared",
] as const;
export type BoardCapability = (typeof CAPABILITIES)[number];

export type BoardId = string | number;
export type BoardState = State;

export interface BoardTask<Id extends BoardId = BoardId> {
  id: Id;
  title: string;
  state: BoardState;
  depends_on: Id[];
}

// The harness only compares ids and sends them back, so one that is read as a bigint can stand for a number.
const id = z.union([z.string(), z.int(), z.bigint()]) as z.ZodType<BoardId>;
const state = z.enum(STATES);
const task = z.object({ id, title: z.string(), state, depends_on: z.array(id) });
const newTask = z.object({ title: z.string(), depends_on: z.array(id.nullable()), parent: id.optional() });
const edge = z.object({ id, on: id });
const refusal = z.object({ refused: z.literal(true) });
type Refused = z.infer<typeof refusal>;

const givingIds = <M extends Method>(described: M): M => ({ ...described, hasLargeIntegers: true });

/** Any write may be answered with a refusal. Whether that was lawful is for the suite to judge. */
export const METHODS = {
  new: method("board.new", empty, empty),
  open: method("board.open", z.object({ path: z.string() }), empty),
  add: givingIds(refusable("board.add", newTask, z.object({ id }), refusal)),
  set: refusable("board.set", z.object({ id, state }), empty, refusal),
  link: refusable("board.link", edge.extend({ on: id.nullable() }), empty, refusal),
  unlink: refusable("board.unlink", edge, empty, refusal),
  remove: refusable("board.remove", z.object({ id }), empty, refusal),
  ready: givingIds(method("board.ready", empty, z.object({ ids: z.array(id) }))),
  next: givingIds(method("board.next", empty, z.object({ id: id.nullish() }))),
  list: givingIds(method("board.list", empty, z.object({ tasks: z.array(task) }))),
};

export interface BoardImplementation<Id extends BoardId = BoardId> {
  capabilities: readonly BoardCapability[];
  /** A new, empty board. */
  create(): Awaitable<Board<Id>>;
  /** For `durable`: the board stored in the folder `path`. */
  open?(path: string): Awaitable<Board<Id>>;
}

/** A write returns nothing, or `{refused: true}`. */
type Outcome = Awaitable<Refused | undefined> | Awaitable<void>;

/** One board. An optional method is called only if its capability is claimed. */
export interface Board<Id extends BoardId = BoardId> {
  /** Returns the id of the new task. It has a `parent` only with `subtasks`. */
  add(title: string, dependsOn: Id[], parent?: Id): Awaitable<Id | Refused>;
  set(id: Id, state: BoardState): Outcome;
  ready(): Awaitable<Id[]>;
  link?(id: Id, on: Id): Outcome;
  unlink?(id: Id, on: Id): Outcome;
  remove?(id: Id): Outcome;
  next?(): Awaitable<Id | null | undefined>;
  list?(): Awaitable<BoardTask<Id>[]>;
  /**
   * For `refuses-unknown` and `refuses-unknown-links`: an id of the usual form that no task has had, and that the
   * next `add` would not give. It takes the place of `null` in a request.
   */
  unknownId?(): Awaitable<Id>;
  /** Releases files and connections once the board is no longer held. */
  close?(): Awaitable<void>;
}

export const board: ProfileProtocol<BoardImplementation, BoardCapability> = {
  name: "board",
  capabilities: CAPABILITIES,
  needs: [
    ["refuses-cycles", "link"],
    ["guards-start", "start"],
    ["refuses-unknown-links", "link"],
    ["durable", "list"],
    ["shared", "durable"],
  ],
  excludes: [["cancel-frees", "cancel-blocks"]],
  methods: Object.values(METHODS),
  serve(implementation) {
    const { create, open, release, having } = holder("board", "board", implementation);
    const known = async (id: BoardId | null): Promise<BoardId> => id ?? having("unknownId").unknownId();

    async function written(outcome: Outcome): Promise<Refused | Record<string, never>> {
      return isRefusal(await outcome) ? { refused: true } : {};
    }

    const handlers = [
      handle(METHODS.new, create),
      handle(METHODS.open, open),
      handle(METHODS.add, async ({ title, depends_on, parent }) => {
        const added = await having("add").add(title, await Promise.all(depends_on.map(known)), parent);
        return isRefusal(added) ? added : { id: added as BoardId };
      }),
      handle(METHODS.set, ({ id, state }) => written(having("set").set(id, state))),
      handle(METHODS.link, async ({ id, on }) => written(having("link").link(id, await known(on)))),
      handle(METHODS.unlink, ({ id, on }) => written(having("unlink").unlink(id, on))),
      handle(METHODS.remove, ({ id }) => written(having("remove").remove(id))),
      handle(METHODS.ready, async () => ({ ids: await having("ready").ready() })),
      handle(METHODS.next, async () => ({ id: (await having("next").next()) ?? null })),
      handle(METHODS.list, async () => ({ tasks: await having("list").list() })),
    ];
    return { handlers, release };
  },
};
