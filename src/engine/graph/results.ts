import { serializeError } from "serialize-error";

/** A step returns this to skip itself and its dependents. That does not fail the run. */
export const SKIP: unique symbol = Symbol.for("dagcheck.skip");

/** `output` may be read without first testing `status`. */
export type StepResult =
  | {
      status: "ok";
      output: unknown;
      /** Tells a later run what this result was made from. Save it with the rest. */
      stamp?: string;
    }
  | {
      status: "error";
      error: unknown;
      /** Present if `allowFailure` covered it. */
      allowed?: true;
      stamp?: string;
      output?: undefined;
    }
  | {
      status: "skipped";
      /** The steps that kept it from running, because they failed or returned `SKIP`, in input order. */
      readonly causes: readonly string[];
      stamp?: undefined;
      output?: undefined;
    };

export interface GraphResult {
  /** False if a step failed without allowance, or an abort left a step unfinished. */
  ok: boolean;
  results: Record<string, StepResult>;
}

/** Whether the step's dependents may run. */
export function satisfies(result: StepResult): boolean {
  return result.status === "ok" || (result.status === "error" && result.allowed === true);
}

/** A failed step's result. It holds what was thrown, and `JSON.stringify` writes that out in full. */
export function failure(error: unknown, allowance?: { stamp: string }): StepResult {
  const result: StepResult = allowance
    ? { status: "error", error, allowed: true, ...allowance }
    : { status: "error", error };
  return Object.defineProperty(result, "toJSON", { value: failureAsJson });
}

function failureAsJson(this: { error: unknown }): object {
  // The whole result is passed, because the library would wrap a thrown string in an error of its own.
  return serializeError({ ...this });
}
