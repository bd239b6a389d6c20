import type { Dag } from "../order/dag.js";
import type { Vertex } from "../order/edges.js";
import { Causes } from "./causes.js";
import { type GraphResult, type StepResult, satisfies } from "./results.js";

// How a step ended, as bits, so that one number can say how all of a step's dependencies did.
const SATISFIED = 1;
/** It returned `SKIP`, or is skipped only because other steps did. */
const PASSED_OVER = 2;
/** It failed, or is skipped because of a failure or an abort. */
const FAILED = 4;

/** What has become of each step of one run. */
export class Outcomes {
  readonly #results: (StepResult | undefined)[];
  readonly #causes: Causes;
  readonly #endings: Uint8Array;
  readonly #dag: Dag;
  readonly #isJoin: (step: Vertex) => boolean;

  constructor(dag: Dag, isJoin: (step: Vertex) => boolean) {
    this.#dag = dag;
    this.#isJoin = isJoin;
    this.#results = new Array(dag.ids.length).fill(undefined);
    this.#endings = new Uint8Array(dag.ids.length);
    this.#causes = new Causes(
      dag.dependencies,
      dag.ids.length,
      (dependency, step) => !isJoin(step) || this.#endings[dependency] === this.#endings[step],
    );
  }

  /** Whether the dependencies of a step, which have all ended, let it run. */
  allow(step: Vertex): boolean {
    return this.#inheritedEnding(step) === SATISFIED;
  }

  get(step: Vertex): StepResult | undefined {
    return this.#results[step];
  }

  /** Records how a step itself ended. */
  set(step: Vertex, result: StepResult): void {
    this.#results[step] = result;
    if (satisfies(result)) {
      this.#endings[step] = SATISFIED;
    } else {
      this.#endings[step] = result.status === "skipped" ? PASSED_OVER : FAILED;
      this.#causes.addCause(step);
    }
  }

  /** Records that a step will not run. If no step above it is the cause, `otherwise` is. */
  skip(step: Vertex, otherwise: readonly string[]): StepResult {
    this.#endings[step] = this.#inheritedEnding(step) === PASSED_OVER ? PASSED_OVER : FAILED;
    const isListed = this.#causes.addSkipped(step);
    const result: StepResult = isListed
      ? { status: "skipped", causes: this.#causeIds(step, otherwise) }
      : skippedWithLazyCauses(() => this.#causeIds(step, otherwise));
    this.#results[step] = result;
    return result;
  }

  byId(steps: readonly Vertex[]): GraphResult["results"] {
    // Without a prototype, `__proto__` is a key like any other.
    const results: GraphResult["results"] = Object.create(null);
    for (const step of steps) results[this.#dag.id(step)] = this.get(step) as StepResult;
    return Object.setPrototypeOf(results, Object.prototype);
  }

  #inheritedEnding(step: Vertex): number {
    let endings = 0;
    this.#dag.dependencies.each(step, (dependency) => {
      endings |= this.#endings[dependency] as number;
    });
    if (endings & FAILED) return FAILED;
    if (endings & SATISFIED && this.#isJoin(step)) return SATISFIED;
    return endings & PASSED_OVER ? PASSED_OVER : SATISFIED;
  }

  #causeIds(step: Vertex, otherwise: readonly string[]): string[] {
    const causes = this.#causes.of(step);
    return causes.length > 0 ? causes.map(this.#dag.id) : [...otherwise];
  }
}

function skippedWithLazyCauses(list: () => string[]): StepResult {
  let causes: string[] | undefined;
  return {
    status: "skipped",
    get causes() {
      causes ??= list();
      return causes;
    },
  };
}
