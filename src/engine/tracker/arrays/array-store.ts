import type { Store } from "../store/store.js";
import type { State, Task } from "../store/task.js";
import * as task from "../store/task.js";
import { grow, LazyColumn } from "./grow.js";
import { ReadyHeap } from "./ready-heap.js";
import { Slices } from "./slices.js";

// As constants of this module, V8 folds these into the methods that use them.
const { failuresIn, NO_DEPENDENTS, pack, stateIn, statusOf, toTask } = task;
const { Blocked, Ready } = task.State;

/** An edge as one integer: the id at its far end, and in the lowest bit whether it joins a subtask to its parent. */
const edgeTo = (id: number, isSubtask: boolean): number => (id << 1) | (isSubtask ? 1 : 0);

/** Up to this many edges are searched one by one. */
const FEW_EDGES = 64;

function* farEnds(edges: Slices, id: number): Generator<number> {
  for (let place = edges.start(id); place < edges.end(id); place++) yield edges.at(place) >> 1;
}

/** A list in memory, as one typed array a field. */
export class ArrayStore implements Store {
  readonly #descriptions: string[] = [""];
  /** Each task's state and count of failures: see `pack`. */
  #packed = new Int32Array(0);
  #pending = new Int32Array(0);
  #queue = new Int32Array(0);
  readonly #dependents = new Slices();
  readonly #prerequisites = new Slices();
  /** The same edges as `#prerequisites`, for the few tasks where `hasDependency` would otherwise be slow. */
  readonly #prerequisiteSets = new Map<number, Set<number>>();
  readonly #parents = new LazyColumn();
  readonly #subtasks = new LazyColumn();
  readonly #pendingSubtasks = new LazyColumn();
  readonly #ready = new ReadyHeap();

  read<T>(call: () => T): T {
    return call();
  }

  write<T>(call: () => T): T {
    return call();
  }

  backup(): void {
    throw new TypeError("a list in memory has no file to back up; use openTodoList for a stored list");
  }

  close(): void {}

  size(): number {
    return this.#descriptions.length - 1;
  }

  append(description: string, priority: number, parent: number): number {
    const id = this.#descriptions.length;
    if (id >= this.#packed.length) this.#growTo(id);
    this.#descriptions.push(description);
    this.#packed[id] = pack(Blocked, 0) | NO_DEPENDENTS;
    // Touched now, so that no cascade waits for the system to map a page.
    this.#queue[id] = 0;
    if (priority !== 0) this.#ready.setPriority(id, priority);
    if (parent !== 0) this.#parents.set(id, parent);
    return id;
  }

  task(id: number): Task {
    const edges = this.#prerequisites;
    const dependsOn = new Array<number>(edges.length(id) - this.#subtasks.get(id));
    for (let place = edges.start(id), count = 0; count < dependsOn.length; place++) {
      if ((edges.at(place) & 1) === 0) dependsOn[count++] = edges.at(place) >> 1;
    }
    const description = this.#descriptions[id] as string;
    const status = statusOf(this.state(id), this.failures(id));
    return toTask(id, description, status, dependsOn, this.priority(id), this.#parents.get(id));
  }

  priority(id: number): number {
    return this.#ready.priority(id);
  }

  state(id: number): State {
    return stateIn(this.#packed[id] as number);
  }

  setState(id: number, state: State): void {
    const wasReady = this.state(id) === Ready;
    this.#packed[id] = pack(state, this.failures(id)) | ((this.#packed[id] as number) & NO_DEPENDENTS);
    if (wasReady) this.#ready.remove(id);
    if (state === Ready) this.#ready.add(id);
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
    return failuresIn(this.#packed[id] as number);
  }

  addFailures(id: number, delta: number): number {
    const all = this.#packed;
    const packed = ((all[id] as number) + (delta << 4)) | 0;
    all[id] = packed;
    return packed;
  }

  addEdge(id: number, prerequisite: number, isSubtask: boolean): void {
    this.#packed[prerequisite] = (this.#packed[prerequisite] as number) & ~NO_DEPENDENTS;
    this.#dependents.push(prerequisite, edgeTo(id, isSubtask));
    this.#prerequisites.push(id, edgeTo(prerequisite, isSubtask));
    if (this.#prerequisites.length(id) > FEW_EDGES)
      this.#prerequisiteSets.get(id)?.add(edgeTo(prerequisite, isSubtask));
    if (isSubtask) this.#subtasks.set(id, this.#subtasks.get(id) + 1);
  }

  hasDependency(id: number, on: number): boolean {
    const [dependents, prerequisites] = [this.#dependents, this.#prerequisites];
    if (dependents.length(on) <= FEW_EDGES) return dependents.list(on).includes(edgeTo(id, false));
    if (prerequisites.length(id) <= FEW_EDGES) return prerequisites.list(id).includes(edgeTo(on, false));
    const set = this.#prerequisiteSets.get(id) ?? new Set(prerequisites.list(id));
    this.#prerequisiteSets.set(id, set);
    return set.has(edgeTo(on, false));
  }

  hasSubtasks(id: number): boolean {
    return this.#subtasks.get(id) > 0;
  }

  prerequisites(id: number): Iterable<number> {
    return farEnds(this.#prerequisites, id);
  }

  dependents(id: number): Iterable<number> {
    return farEnds(this.#dependents, id);
  }

  firstEdge(id: number): number {
    return this.#dependents.start(id);
  }

  endOfEdges(id: number): number {
    return this.#dependents.end(id);
  }

  dependentAt(edge: number): number {
    return this.#dependents.at(edge) >> 1;
  }

  leadsToParent(edge: number): boolean {
    return (this.#dependents.at(edge) & 1) === 1;
  }

  queue(): Int32Array {
    return this.#queue;
  }

  prefetchEdges(from: number, to: number): void {
    this.#dependents.prefetch(this.#queue, from, to);
  }

  #growTo(id: number): void {
    this.#packed = grow(this.#packed, id);
    this.#pending = grow(this.#pending, id);
    this.#queue = grow(this.#queue, id);
    this.#dependents.growTo(id);
    this.#prerequisites.growTo(id);
  }
}
