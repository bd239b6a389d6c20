import { z } from "zod";
import { type NewTask, STATUSES, type Status } from "../../../src/model/tracker.js";
import { empty } from "../../protocol/messages.js";
import { type Awaitable, isRefusal, method, type Refusal, refusable } from "../../protocol/method.js";
import { handle, type ProfileProtocol } from "../../protocol/profile-protocol.js";
import { holder } from "../histories/holder.js";

export { type NewTask, STATUSES, type Status };

const CAPABILITIES = [
  "forced",
  "strict",
  "render",
  "retry",
  "causes",
  "edges",
  "queue",
  "subtasks",
  "durable",
  "shared",
  "scale",
] as const;
export type TrackerCapability = (typeof CAPABILITIES)[number];

const id = z.int();
const status = z.enum(STATUSES);
const task = z.object({ id, description: z.string(), status, depends_on: z.array(id) });
const newTask = z.object({
  description: z.string(),
  depends_on: z.array(id),
  priority: z.int().optional(),
  parent: id.optional(),
});
const ofTask = z.object({ id });
const changed = z.object({ changed: z.boolean() });
const chosen = z.object({ id: id.nullish() });

/** A task as the protocol shows it. */
export type Task = z.infer<typeof task>;

export const METHODS = {
  "tracker.new": method("tracker.new", empty, empty),
  "tracker.open": method("tracker.open", z.object({ path: z.string() }), empty),
  "tracker.add": refusable("tracker.add", newTask, z.object({ task })),
  "tracker.get": method("tracker.get", ofTask, z.object({ task: task.nullish() })),
  "tracker.list": method("tracker.list", empty, z.object({ tasks: z.array(task) })),
  "tracker.change": method("tracker.change", ofTask.extend({ status }), changed),
  "tracker.render": method("tracker.render", empty, z.object({ text: z.string() })),
  "tracker.retry": method("tracker.retry", ofTask, changed),
  "tracker.causes": method("tracker.causes", ofTask, z.object({ causes: z.array(id) })),
  "tracker.link": method(
    "tracker.link",
    ofTask.extend({ on: id }),
    changed.extend({ cycle: z.array(id).nullish() }),
  ),
  "tracker.next": method("tracker.next", empty, chosen),
  "tracker.claim": method("tracker.claim", empty, chosen),
};

export interface TrackerImplementation {
  capabilities: readonly TrackerCapability[];
  /** A new, empty list. */
  create(): Awaitable<Tracker>;
  /** For `durable`: the list stored in the folder `path`. */
  open?(path: string): Awaitable<Tracker>;
}

/** One list of tasks. An optional method is called only if its capability is claimed. */
export interface Tracker {
  add(task: NewTask): Awaitable<Task | Refusal>;
  get(id: number): Awaitable<Task | null | undefined>;
  list(): Awaitable<Task[]>;
  change(id: number, status: Status): Awaitable<boolean>;
  render?(): Awaitable<string>;
  retry?(id: number): Awaitable<boolean>;
  causes?(id: number): Awaitable<number[]>;
  link?(id: number, on: number): Awaitable<{ changed: boolean; cycle?: number[] }>;
  next?(): Awaitable<number | null | undefined>;
  claim?(): Awaitable<number | null | undefined>;
  /** Releases files and connections once the list is no longer held. */
  close?(): Awaitable<void>;
}

export const tracker: ProfileProtocol<TrackerImplementation, TrackerCapability> = {
  name: "tracker",
  capabilities: CAPABILITIES,
  needs: [["shared", "durable"]],
  excludes: [["forced", "strict"]],
  methods: Object.values(METHODS),
  serve(implementation) {
    const { create, open, release, having } = holder("tracker", "list", implementation);
    const handlers = [
      handle(METHODS["tracker.new"], create),
      handle(METHODS["tracker.open"], open),
      handle(METHODS["tracker.add"], async (task) => {
        const added = await having("add").add(task);
        return isRefusal(added) ? added : { task: added };
      }),
      handle(METHODS["tracker.get"], async ({ id }) => ({ task: (await having("get").get(id)) ?? null })),
      handle(METHODS["tracker.list"], async () => ({ tasks: await having("list").list() })),
      handle(METHODS["tracker.change"], async ({ id, status }) => ({
        changed: await having("change").change(id, status),
      })),
      handle(METHODS["tracker.render"], async () => ({ text: await having("render").render() })),
      handle(METHODS["tracker.retry"], async ({ id }) => ({ changed: await having("retry").retry(id) })),
      handle(METHODS["tracker.causes"], async ({ id }) => ({ causes: await having("causes").causes(id) })),
      handle(METHODS["tracker.link"], ({ id, on }) => having("link").link(id, on)),
      handle(METHODS["tracker.next"], async () => ({ id: (await having("next").next()) ?? null })),
      handle(METHODS["tracker.claim"], async () => ({ id: (await having("claim").claim()) ?? null })),
    ];
    return { handlers, release };
  },
};
