import type { Awaitable } from "../../protocol/method.js";
import { lacks } from "../../protocol/profile-protocol.js";

interface Holder<Held> {
  create(): Promise<Record<string, never>>;
  open(params: { path: string }): Promise<Record<string, never>>;
  release(): Promise<void>;
  /** What is held, if it has this method. */
  having(method: keyof Held & string): Required<Held>;
}

/** The adapter's side of `new` and `open`: a process holds one list or board at a time. */
export function holder<Held extends { close?(): Awaitable<void> }>(
  profile: string,
  noun: string,
  implementation: { create(): Awaitable<Held>; open?(path: string): Awaitable<Held> },
): Holder<Held> {
  let held: Held | undefined;

  async function release(): Promise<void> {
    const former = held;
    held = undefined;
    await former?.close?.();
  }

  async function hold(obtain: () => Awaitable<Held>): Promise<Record<string, never>> {
    await release();
    held = await obtain();
    return {};
  }

  return {
    create: () => hold(() => implementation.create()),
    open: ({ path }) => hold(() => implementation.open?.(path) ?? lacks(`${profile}.open`)),
    release,
    having(method) {
      if (!held) return lacks(`a ${noun}: send ${profile}.new first`);
      return held[method] ? (held as Required<Held>) : lacks(`the ${profile} method ${method}`);
    },
  };
}
