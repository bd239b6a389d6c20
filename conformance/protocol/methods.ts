import { PROFILE_NAMES, type ProfileName } from "./capabilities.js";
import type { Implementation, Tracker } from "./implementation.js";
import type { Callback, CallbackParams, CallbackResult, Method, Params, Result } from "./messages.js";

type Methods = { [M in Method]: (params: Params<M>) => Result<M> | Promise<Result<M>> };
type AskHarness = <C extends Callback>(method: C, params: CallbackParams<C>) => Promise<CallbackResult<C>>;

/** Each request of the protocol as a call on an implementation. `release` closes the list that is held. */
export function methodsOf(
  implementation: Implementation,
  ask: AskHarness,
): { methods: Methods; release(): Promise<void> } {
  const profile = <P extends ProfileName>(name: P) => implementation[name] ?? missing(`the profile ${name}`);

  let held: Tracker | undefined;
  const list = (): Tracker => held ?? missing("a list: send tracker.new first");
  const listWith = (method: keyof Tracker): Required<Tracker> =>
    list()[method] ? (list() as Required<Tracker>) : missing(`the tracker method ${method}`);

  async function release(): Promise<void> {
    const former = held;
    held = undefined;
    await former?.close?.();
  }

  async function hold(obtain: () => Tracker | Promise<Tracker>): Promise<Record<string, never>> {
    await release();
    held = await obtain();
    return {};
  }

  const methods: Methods = {
    hello: () => ({
      protocol: 1,
      name: implementation.name,
      version: implementation.version,
      profiles: Object.fromEntries(
        PROFILE_NAMES.filter((name) => implementation[name]).map((name) => [
          name,
          [...profile(name).capabilities],
        ]),
      ),
    }),
    ping: () => ({}),
    "order.sort": ({ nodes }) => profile("order").sort(nodes),
    "plan.execute": ({ plan }) =>
      profile("plan").execute(
        plan,
        async (tool, args) => (await ask("tool.call", { tool, arguments: args })).output,
      ),
    "graph.run": ({ run, steps, input, concurrency }) =>
      profile("graph").run(
        {
          steps: steps.map(({ input_map, ...step }) => (input_map ? { ...step, input_map } : step)),
          input,
          concurrency: concurrency ?? undefined,
        },
        async (id, inputs) => {
          const reply: { output?: unknown; error?: string | null } = await ask("step.run", {
            run,
            id,
            inputs,
          });
          return reply.error ? { error: reply.error } : { output: (reply.output ?? null) as never };
        },
      ),
    "tracker.new": () => hold(() => profile("tracker").create()),
    "tracker.open": ({ path }) => hold(() => profile("tracker").open?.(path) ?? missing("tracker.open")),
    "tracker.add": async ({ description, depends_on, priority, parent }) => {
      const task = { description, depends_on, priority: priority ?? undefined, parent: parent ?? undefined };
      const added = await list().add(task);
      return "refused" in added && added.refused ? added : { task: added as never };
    },
    "tracker.get": async ({ id }) => ({ task: (await list().get(id)) ?? null }),
    "tracker.list": async () => ({ tasks: await list().list() }),
    "tracker.change": async ({ id, status }) => ({ changed: await list().change(id, status) }),
    "tracker.render": async () => ({ text: await listWith("render").render() }),
    "tracker.retry": async ({ id }) => ({ changed: await listWith("retry").retry(id) }),
    "tracker.causes": async ({ id }) => ({ causes: await listWith("causes").causes(id) }),
    "tracker.link": ({ id, on }) => listWith("link").link(id, on),
    "tracker.next": async () => ({ id: (await listWith("next").next()) ?? null }),
    "tracker.claim": async () => ({ id: (await listWith("claim").claim()) ?? null }),
  };
  return { methods, release };
}

function missing(what: string): never {
  throw new Error(`the implementation lacks ${what}`);
}
