import type { Store } from "../store.js";
import { State, type Task, toTask } from "../task.js";
import { grow, LazyColumn } from "./grow.js";
import { ReadyHeap } from "./ready-heap.js";

/**
 * A list in memory, as one typed array a field. Each edge is on two linked lists: its prerequisite's
 * dependents, oldest first, and its dependent's prerequisites, newest first. Index 0 ends a list.
 */
export class ArrayStore implements Store {
  readonly #descriptions: string[] = [""];
  #states = new Uint8Array(16);
  #pending = new Int32Array(16);
  #failures = new Int32Array(16);
  #firstOut = new Int32Array(16);
  #lastOut = new Int32Array(16);
  #lastIn = new Int32Array(16);
  readonly #priorities = new LazyColumn(new Float64Array(0));
  readonly #parents = new LazyColumn(new Int32Array(0));
  readonly #pendingSubtasks = new LazyColumn(new Int32Array(0));
  readonly #hasSubtasks = new LazyColumn(new Uint8Array(0));
  readonly #ready = new ReadyHeap(this.#priorities);

  #edges = 0;
  #dependents = new Int32Array(16);
  #nextOut = new Int32Array(16);
  /** Negated for a subtask. */
  #prerequisites = new Int32Array(16);
  #previousIn = new Int32Array(16);

  read<T>(call: () => T): T {
    return call();
  }

  write<T>(call: () => T): T {
    return call();
  }

  close(): void {}

  size(): number {
    return this.#descriptions.length - 1;
  }

  append(description: string, priority: number, parent: number): number {
    const id = this.#descriptions.length;
    if (id === this.#states.length) this.#growTasks(id);
    this.#descriptions.push(description);
    this.#states[id] = State.Blocked;
    if (priority !== 0) this.#priorities.set(id, priority);
    if (parent !== 0) this.#parents.set(id, parent);
    return id;
  }

  task(id: number): Task {
    const dependsOn = this.#dependencies(id);
    const description = this.#descriptions[id] as string;
    return toTask(id, description, this.state(id), dependsOn, this.priority(id), this.#parents.get(id));
  }

  priority(id: number): number {
    return this.#priorities.get(id);
  }

  state(id: number): State {
    return this.#states[id] as State;
  }

  setState(id: number, state: State): void {
    const wasReady = this.#states[id] === State.Ready;
    this.#states[id] = state;
    if (wasReady) this.#ready.remove(id);
    if (state === State.Ready) this.#ready.add(id);
  }

  firstReady(): number {
    return this.#ready.first();
  }

  pending(id: number): number {
    return this.#pending[id] as number;
  }

  addPending(id: number, delta: number): void {
    this.#pending[id] = this.pending(id) + delta;
  }

  pendingSubtasks(id: number): number {
    return this.#pendingSubtasks.get(id);
  }

  addPendingSubtasks(id: number, delta: number): void {
    this.#pendingSubtasks.set(id, this.pendingSubtasks(id) + delta);
  }

  failures(id: number): number {
    return this.#failures[id] as number;
  }

  addFailures(id: number, delta: number): void {
    this.#failures[id] = this.failures(id) + delta;
  }

  addEdge(id: number, prerequisite: number, isSubtask: boolean): void {
    const edge = ++this.#edges;
    if (edge === this.#dependents.length) this.#growEdges(edge);
    if (isSubtask) this.#hasSubtasks.set(id, 1);

    const last = this.#lastOut[prerequisite] as number;
    if (last === 0) this.#firstOut[prerequisite] = edge;
    else this.#nextOut[last] = edge;
    this.#lastOut[prerequisite] = edge;
    this.#dependents[edge] = id;

    this.#previousIn[edge] = this.#lastIn[id] as number;
    this.#lastIn[id] = edge;
    this.#prerequisites[edge] = isSubtask ? -prerequisite : prerequisite;
  }

  // Such an edge would be on both lists, so the shorter one decides.
  hasDependency(id: number, on: number): boolean {
    let into = this.#lastIn[id] as number;
    for (let out = this.firstEdge(on); out !== 0 && into !== 0; out = this.nextEdge(out)) {
      if (this.#prerequisites[into] === on) return true;
      if (this.dependentAt(out) === id && !this.leadsToParent(out)) return true;
      into = this.#previousIn[into] as number;
    }
    return false;
  }

  hasSubtasks(id: number): boolean {
    return this.#hasSubtasks.get(id) === 1;
  }

  prerequisites(id: number): number[] {
    const ids: number[] = [];
    for (let edge = this.#lastIn[id] as number; edge !== 0; edge = this.#previousIn[edge] as number) {
      ids.push(Math.abs(this.#prerequisites[edge] as number));
    }
    return ids;
  }

  #dependencies(id: number): number[] {
    const ids: number[] = [];
    for (let edge = this.#lastIn[id] as number; edge !== 0; edge = this.#previousIn[edge] as number) {
      if (!this.leadsToParent(edge)) ids.push(this.#prerequisites[edge] as number);
    }
    return ids.reverse();
  }

  firstEdge(id: number): number {
    return this.#firstOut[id] as number;
  }

  nextEdge(edge: number): number {
    return this.#nextOut[edge] as number;
  }

  dependentAt(edge: number): number {
    return this.#dependents[edge] as number;
  }

  leadsToParent(edge: number): boolean {
    return (this.#prerequisites[edge] as number) < 0;
  }

  #growTasks(id: number): void {
    this.#states = grow(this.#states, id);
    this.#pending = grow(this.#pending, id);
    this.#failures = grow(this.#failures, id);
    this.#firstOut = grow(this.#firstOut, id);
    this.#lastOut = grow(this.#lastOut, id);
    this.#lastIn = grow(this.#lastIn, id);
  }

  #growEdges(edge: number): void {
    this.#dependents = grow(this.#dependents, edge);
    this.#nextOut = grow(this.#nextOut, edge);
    this.#prerequisites = grow(this.#prerequisites, edge);
    this.#previousIn = grow(this.#previousIn, edge);
  }
}
