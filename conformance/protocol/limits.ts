import { z } from "zod";
import { quote } from "../../text/excerpt.js";
import { UsageError } from "../../text/usage-error.js";

export const AVOIDABLE = [
  "cycles",
  "self-loops",
  "partial-cycles",
  "empty",
  "odd-ids",
  "repeats",
  "duplicates",
  "unknown",
  "fan-out",
  "error-keys",
  "bad-moves",
  "handled-failures",
] as const;
export type Avoidable = (typeof AVOIDABLE)[number];

/** The bounds and conventions of a system, which are not faults. */
export interface Limits {
  /** How many steps it can have in flight: 2 or more. */
  workers?: number;
  /** The most nodes or tasks to send it: 4 or more. */
  nodes?: number;
  /** What never to send it. */
  avoid?: readonly Avoidable[];
}

export type LimitName = "workers" | "nodes" | Avoidable;

/** `limits` as an adapter writes it. */
export const limits = z.object({
  workers: z.int().min(2).nullish(),
  nodes: z.int().min(4).nullish(),
  avoid: z.array(z.string()).nullish(),
});

/** The limits that were given, or nothing if there are none. */
export function limitsOf(given: z.infer<typeof limits> | null | undefined): Limits | undefined {
  const avoid = [...new Set(given?.avoid)].map((name) => {
    const known = AVOIDABLE.find((other) => other === name);
    if (known) return known;
    throw new UsageError(
      `the adapter's hello has the unknown name ${quote(name)} in limits.avoid; the names are ${AVOIDABLE.join(", ")}`,
    );
  });
  const found = {
    ...(given?.workers && { workers: given.workers }),
    ...(given?.nodes && { nodes: given.nodes }),
    ...(avoid.length > 0 && { avoid }),
  };
  return Object.keys(found).length > 0 ? found : undefined;
}

export function avoids({ avoid = [] }: Limits, name: Avoidable): boolean {
  return avoid.includes(name);
}

/** One limit in words, as in `limits.nodes is 50`. */
export function limitInWords(limits: Limits, name: LimitName): string {
  return name === "workers" || name === "nodes"
    ? `limits.${name} is ${limits[name]}`
    : `limits.avoid has "${name}"`;
}
