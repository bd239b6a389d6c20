import { quote } from "../../../text/excerpt.js";
import type { Mismatch } from "../../core/case-kind.js";
import type { JsonObject } from "../../protocol/messages.js";
import { type Outcome, thatRun } from "./outcomes.js";
import type { ScriptedStep } from "./plan-case.js";

export interface ToolCall {
  tool: string;
  arguments: JsonObject;
  /** Absent if no step was left to call this tool. */
  step?: ScriptedStep;
}

/** Stands in for the tools of one plan: records each call, and holds its scripted output until `release`. */
export class ScriptedTools {
  readonly calls: ToolCall[] = [];
  /** The first call that came while another was unanswered. */
  overlap: Mismatch<"overlap"> | undefined;

  readonly #held: { tool: string; answer(): void }[] = [];
  /** A call names its tool and not its step, so it is credited to the first step that is due to make it. */
  readonly #uncalled = new Map<string, ScriptedStep[]>();

  constructor(
    private readonly steps: ScriptedStep[],
    expected: Outcome[],
  ) {
    for (const step of new Set([...thatRun(expected).map(({ step }) => step), ...steps]))
      this.#uncalled.set(step.tool, [...(this.#uncalled.get(step.tool) ?? []), step]);
  }

  get unanswered(): number {
    return this.#held.length;
  }

  receive({ tool, arguments: args }: ToolCall, reply: (result: { output: string }) => void): void {
    const step = this.#uncalled.get(tool)?.shift();
    this.calls.push({ tool, arguments: args, step });
    const [earlier] = this.#held;
    if (earlier) {
      this.overlap ??= {
        aspect: "overlap",
        subject: `call of ${quote(tool)}`,
        expected: `the reply for ${quote(earlier.tool)} first`,
        actual: "both at once",
      };
    }
    const output = (step ?? this.steps.find((other) => other.tool === tool))?.output ?? "error: no such tool";
    this.#held.push({ tool, answer: () => reply({ output }) });
  }

  release(): void {
    for (const { answer } of this.#held.splice(0)) answer();
  }
}
