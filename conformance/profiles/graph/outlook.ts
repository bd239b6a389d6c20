import { follow, type Reference, referenceIn } from "../../../src/model/graph-references.js";
import { ancestorsIn } from "../../../src/model/order.js";
import { outputsOf, repliesOf, type Script, type ScriptedStep } from "./script.js";

/** What may become of the steps of a script, in any order of starts. It tells what the spec leaves open. */
export class Outlook {
  readonly #steps: Map<string, ScriptedStep>;
  #ancestors: ((id: string) => string[]) | undefined;

  constructor(private readonly data: Script) {
    this.#steps = new Map(data.nodes.map((step) => [step.id, step]));
  }

  step(id: string): ScriptedStep | undefined {
    return this.#steps.get(id);
  }

  /** A step and its direct and indirect dependencies. */
  lineOf(id: string): ScriptedStep[] {
    this.#ancestors ??= ancestorsIn(this.data.nodes);
    return [id, ...this.#ancestors(id)].flatMap((each) => this.step(each) ?? []);
  }

  misses({ source, path }: Reference): boolean {
    const step = this.step(source);
    return (step ? outputsOf(step) : [this.data.input]).some((value) => follow(value, path) === undefined);
  }

  mayMiss({ input_map = {} }: ScriptedStep): boolean {
    return Object.values(input_map).some((value) => {
      const reference = referenceIn(value);
      return reference && this.misses(reference);
    });
  }

  mayFail(step: ScriptedStep): boolean {
    const errors = step.before?.filter(({ reply }) => "error" in reply) ?? [];
    return "error" in step.reply || errors.length >= (step.attempts ?? 1) || this.mayMiss(step);
  }

  mayBePassedOver(id: string): boolean {
    return this.lineOf(id).some(maySkip);
  }

  /** Whether the spec says what a step gets when it reads this step's output or, for `input`, the run's input. */
  mayRead(reader: ScriptedStep, source: string): boolean {
    if (reader.always) return false;
    const [line, step] = [this.lineOf(reader.id), this.step(source)];
    if (step && (step.allow_failure || step.empty || step === reader || !line.includes(step))) return false;
    if (!line.some(({ join }) => join)) return step !== undefined || source === "input";
    return reader.depends_on.includes(source) && !(reader.join && this.mayBePassedOver(source));
  }
}

export function maySkip(step: ScriptedStep): boolean {
  return repliesOf(step).some(({ reply }) => "skipped" in reply);
}
