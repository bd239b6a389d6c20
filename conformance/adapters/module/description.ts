import { z } from "zod";
import { empty } from "../../protocol/messages.js";
import { method, type ResultOf } from "../../protocol/method.js";

/** The names that a module or a part of it has, and those that were looked for there. The module's `owner` is "". */
const names = z.object({ owner: z.string(), has: z.array(z.string()), wanted: z.array(z.string()) });
export type Names = z.infer<typeof names>;

/** What a bridge found in its module. It is asked once, before the run. */
export const DESCRIBE = method(
  "module.describe",
  empty,
  z.object({
    profiles: z.record(
      z.string(),
      z.object({
        capabilities: z.array(z.string()),
        /** Those of them that the module's published interface gives no rules for. */
        unpublished: z.array(z.string()).optional(),
        /** Capabilities that cannot be claimed, each with what it needs. */
        needs: z.record(z.string(), z.string()).optional(),
        names: z.array(names).optional(),
      }),
    ),
    /** Why the module does not fit a profile. Each completes a sentence that begins with the file's name. */
    problems: z.array(z.string()),
    names: z.array(names).optional(),
    /** A Python module's `CAPABILITIES`, which are read like the values of `--claim`. */
    declared: z.array(z.string()).optional(),
    limits: z.record(z.string(), z.unknown()).optional(),
  }),
);

export type Description = ResultOf<typeof DESCRIBE>;

/** Capabilities by profile, as in `hello`. */
export type Claimed = Record<string, string[]>;

/** What a bridge is told to say in `hello`. A module's own name and version come first. */
export interface Introduction {
  name: string;
  version: string;
  profiles: Claimed;
}
