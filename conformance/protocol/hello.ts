import { UsageError } from "../../text/usage-error.js";
import { Breakdown } from "./breakdown.js";
import { badClaim, type Claims, claimsOf } from "./claims.js";
import { type Limits, limitsOf } from "./limits.js";
import { HELLO } from "./messages.js";
import type { ResultOf } from "./method.js";
import type { Launch } from "./peer.js";
import type { ProfileProtocol } from "./profile-protocol.js";
import { Session, type SessionOptions } from "./session.js";

export const START_UP_MS = 10_000;

export type Hello = ResultOf<typeof HELLO>;

/** An adapter whose claims and limits the user has added to. */
export type AmendedLaunch = Launch & { amend?(hello: Hello): Hello };

export interface Greeting {
  session: Session;
  hello: Hello;
}

/** Starts a process of the adapter and says `hello`. Throws a `Breakdown` if it gives no valid answer. */
export async function greet(launch: Launch, options: SessionOptions): Promise<Greeting> {
  const session = new Session(launch, { ...options, timeout: Math.max(options.timeout, START_UP_MS) });
  const hello = await session.request(HELLO, { protocol: 1 }).catch(async (error: unknown) => {
    await session.kill();
    throw error;
  });
  session.timeout = options.timeout;
  return { session, hello };
}

export interface Introduction extends Greeting {
  claims: Map<string, Claims>;
  limits: Limits | undefined;
}

/** Like `greet`, for the first process: an adapter that cannot start, or claims nonsense, is a usage error. */
export async function meet(
  launch: AmendedLaunch,
  profiles: readonly ProfileProtocol[],
  options: SessionOptions,
): Promise<Introduction> {
  let greeting: Greeting | undefined;
  try {
    greeting = await greet(launch, options);
    const hello = launch.amend?.(greeting.hello) ?? greeting.hello;
    const claims = claimsOf(hello.profiles, profiles);
    const limits = limitsOf(hello.limits);
    if (limits?.nodes && [...claims.values()].some((claimed) => claimed.has("scale"))) {
      throw badClaim(
        greeting.hello.limits?.nodes
          ? "scale and gives limits.nodes, which exclude each other"
          : "scale, which --nodes rules out; add --claim=-scale",
      );
    }
    return { ...greeting, hello, claims, limits };
  } catch (error) {
    await greeting?.session.close();
    throw error instanceof Breakdown ? new NoHello(error) : error;
  }
}

/** The command that was given as an adapter did not act as one. */
export class NoHello extends UsageError {
  constructor({ message, hint, stderr }: Breakdown) {
    const quoted = stderr.trim()
      ? `\nthe end of its stderr:\n${stderr.trimEnd().replace(/^/gm, "  | ")}`
      : "";
    super(`the adapter gave no valid hello: got ${message}\nlikely cause: ${hint}${quoted}`);
  }
}
