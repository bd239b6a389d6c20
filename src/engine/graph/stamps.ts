import { randomBytes } from "node:crypto";
import type { Dag } from "../order/dag.js";
import type { Vertex } from "../order/edges.js";
import { digest, sha256 } from "./digest.js";

/** Stands for the run of a result that came without a stamp. */
const UNKNOWN_RUN = "0";

/**
 * A stamp says what a result was made from, as `run.hash`. `run` is a random name for the run that made it.
 * The hash covers the step's own inputs, and which run made the result of each dependency. Dependencies are
 * not compared by output, since a step that runs again may do something new and return the same.
 */
export class Stamps {
  readonly #dag: Dag;
  readonly #ownInputs: (step: Vertex) => unknown;
  readonly #thisRun = randomBytes(9).toString("base64url");
  /** Set for the steps whose results are kept. */
  readonly #earlierRuns = new Map<Vertex, string>();

  constructor(dag: Dag, ownInputs: (step: Vertex) => unknown) {
    this.#dag = dag;
    this.#ownInputs = ownInputs;
  }

  /** The stamp for a step that starts now. */
  fresh(step: Vertex): string {
    return this.#stamp(step, this.#thisRun);
  }

  /**
   * Accepts an earlier result if nothing that it was made from has changed, and gives its stamp.
   * One without a stamp is accepted unless a dependency is known to have run since.
   */
  keep(step: Vertex, earlier: string | undefined): string | undefined {
    const runs = Array.from(this.#dag.dependencies.of(step), (source) => this.#earlierRuns.get(source));
    if (runs.includes(undefined)) return undefined;
    const run = earlier?.split(".")[0] ?? UNKNOWN_RUN;
    const stamp = this.#stamp(step, run);
    if (earlier === undefined ? runs.some((other) => other !== run) : stamp !== earlier) return undefined;
    this.#earlierRuns.set(step, run);
    return stamp;
  }

  #stamp(step: Vertex, run: string): string {
    const sources = new Set<string>();
    this.#dag.dependencies.each(step, (source) => {
      sources.add(`${this.#earlierRuns.get(source) ?? this.#thisRun}.${this.#dag.id(source)}`);
    });
    return `${run}.${sha256(JSON.stringify([run, this.#inputsDigest(step), [...sources].sort()])).slice(0, 22)}`;
  }

  #inputsDigest(step: Vertex): string {
    try {
      const inputs = this.#ownInputs(step);
      return inputs === undefined ? "" : digest(inputs);
    } catch {
      // Inputs that cannot be read match those of no other run.
      return this.#thisRun;
    }
  }
}
