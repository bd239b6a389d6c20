import * as model from "../../src/model/board.js";
import type { Board, BoardImplementation } from "../profiles/board/protocol.js";
import { CAPABILITIES } from "../profiles/registry.js";

/** The model as the board profile. It keeps its tasks in memory, so it claims no storage. */
export function referenceBoard(cancelBlocks: boolean): BoardImplementation<string> {
  const unclaimed = [cancelBlocks ? "cancel-frees" : "cancel-blocks", "durable", "shared"];
  const capabilities = CAPABILITIES.board.filter((capability) => !unclaimed.includes(capability));
  return { capabilities, create: () => modelBoard(new Set(capabilities)) };
}

function modelBoard(claims: ReadonlySet<string>): Board<string> {
  let tasks: model.Board = [];
  const titles = new Map<string, string>();
  const ready = (): string[] => model.ready(tasks, claims).map(({ id }) => id);

  function make(write: model.Write, ...named: string[]): { refused: true } | undefined {
    if (named.some((id) => !model.find(tasks, id)) || model.mustRefuse(tasks, write, claims))
      return { refused: true };
    tasks = model.apply(tasks, write);
    return undefined;
  }

  return {
    add(title, on, parent) {
      const id = `task-${titles.size + 1}`;
      titles.set(id, title);
      return make({ op: "add", id, on, parent }, ...on, ...(parent === undefined ? [] : [parent])) ?? id;
    },
    set: (id, state) => make({ op: "set", id, state }, id),
    link: (id, on) => make({ op: "link", id, on }, id, on),
    unlink: (id, on) => make({ op: "unlink", id, on }, id, on),
    remove: (id) => make({ op: "remove", id }, id),
    unknownId: () => "task-0",
    ready,
    next: () => ready()[0],
    list: () =>
      tasks.map(({ id, state, depends_on }) => ({
        id,
        title: titles.get(id) as string,
        state,
        depends_on: [...depends_on],
      })),
  };
}
