import type { Terms } from "../../core/requirement.js";
import { attempt, type Call, type Rules, type State } from "./rules.js";

/** A failure ends its history, so a long one would hide what comes after. */
const LONGEST_WALK = 40;

interface Vertex<S, C> {
  state: S;
  /** The shortest way here. */
  path: C[];
  /** `to` is this same vertex for a call that changes nothing. */
  transitions: { call: C; to: Vertex<S, C> }[];
}

/** Histories that between them make each call of `callsIn` in every state that those calls can reach. */
export function everyTransition<S extends State, C extends Call>(
  rules: Rules<S, C>,
  terms: Terms,
  callsIn: (state: S) => C[],
): { states: number; transitions: number; walks: C[][] } {
  const vertices = new Map<string, Vertex<S, C>>();
  function vertexOf(state: S, path: C[]): Vertex<S, C> {
    const key = JSON.stringify(state.tasks);
    if (!vertices.has(key)) vertices.set(key, { state, path, transitions: [] });
    return vertices.get(key) as Vertex<S, C>;
  }

  let transitions = 0;
  vertexOf(rules.init, []);
  // A map visits what is added to it on the way, which makes this a breadth-first search.
  for (const vertex of vertices.values()) {
    for (const call of callsIn(vertex.state)) {
      const made = attempt(rules, vertex.state, call, terms);
      if (made) vertex.transitions.push({ call, to: vertexOf(made.after, [...vertex.path, call]) });
    }
    // Those that stay are taken first, from the end.
    vertex.transitions.sort((one, other) => Number(one.to === vertex) - Number(other.to === vertex));
    transitions += vertex.transitions.length;
  }

  const walks: C[][] = [];
  for (const start of vertices.values()) {
    while (start.transitions.length > 0) {
      const calls = [...start.path];
      for (let here: Vertex<S, C> | undefined = start; here && calls.length < LONGEST_WALK; ) {
        const next: Vertex<S, C>["transitions"][number] | undefined = here.transitions.pop();
        if (next) calls.push(next.call);
        here = next?.to;
      }
      walks.push(calls);
    }
  }
  return { states: vertices.size, transitions, walks };
}
