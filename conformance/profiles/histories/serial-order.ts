import { isDeepStrictEqual } from "node:util";

/** The states that some order can reach once each process has made this many of its calls. */
interface Progress<State> {
  made: number[];
  states: State[];
}

/**
 * Every state that the calls can end in when they take effect one at a time, each process keeping its own order.
 * `after` gives the states that one call can lead to, which is none if its answer does not fit.
 */
export function serialOutcomes<State, Call>(
  starts: State[],
  bursts: Call[][],
  after: (state: State, call: Call) => State[],
): State[] {
  let reached: Progress<State>[] = [{ made: bursts.map(() => 0), states: starts }];
  for (let left = bursts.flat().length; left > 0; left--) {
    const further = new Map<string, Progress<State>>();
    const add = (made: number[], state: State): void => {
      const progress = further.get(made.join()) ?? { made, states: [] };
      if (!progress.states.some((other) => isDeepStrictEqual(other, state))) progress.states.push(state);
      further.set(made.join(), progress);
    };
    for (const { made, states } of reached) {
      for (const [process, count] of made.entries()) {
        const next = bursts[process]?.[count];
        const outcomes = next === undefined ? [] : states.flatMap((state) => after(state, next));
        for (const outcome of outcomes) add(made.with(process, count + 1), outcome);
      }
    }
    reached = [...further.values()];
  }
  return reached.flatMap(({ states }) => states);
}
