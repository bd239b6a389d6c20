import {
  asId,
  asList,
  asObject,
  entries,
  field,
  has,
  idText,
  itemsOf,
  plainKey,
  required,
  type Value,
} from "../json/values.js";
import {
  dependencyIds,
  dependencyList,
  isDependencyKey,
  isSynonym,
  type KeyTest,
} from "./dependency-keys.js";
import { type Documents, type Format, onlyDocument, type WrittenEdge, type WrittenGraph } from "./format.js";
import { refuseUnreadDependencies } from "./unread-dependencies.js";

interface Rules {
  /** The key under which the tool writes dependencies. */
  key: string;
  alsoRead?: KeyTest;
  dependenciesOf(task: Value, id: string): string[];
  /** Whether the tool may find a name outside this file, so that it is not dangling. */
  mayBeElsewhere?(name: string): boolean;
}

/** Reads a tool's tasks, which are the values of an object and are named by its keys. */
export function readNamedTasks(tasks: [string, Value][], rules: Rules): WrittenGraph {
  const known = new Set(tasks.map(([id]) => id));
  refuseUnreadDependencies(
    tasks.flatMap(([, task]) => (task.kind === "object" ? task : [])),
    [...known],
    {
      properKey: rules.key,
      isRead: (key) => plainKey(key) === plainKey(rules.key),
      alsoRead: rules.alsoRead,
      byNameOnly: true,
    },
  );
  const external: WrittenEdge[] = [];
  const nodes = tasks.map(([id, task]) => {
    const { at } = task;
    const depends_on = rules.dependenciesOf(task, id).filter((on) => {
      const isHere = known.has(on) || !rules.mayBeElsewhere?.(on);
      if (!isHere) external.push({ id, on, at });
      return isHere;
    });
    return { id: asId({ kind: "string", at, text: id }, "an id"), depends_on, at };
  });
  return { nodes, external };
}

const tasksUnder = (documents: Documents, key: string): [string, Value][] =>
  entries(asObject(required(onlyDocument(documents), key, "file"), `"${key}"`));

const idsUnder = (task: Value, key: string): string[] =>
  task.kind === "object" ? dependencyIds(task, (written) => plainKey(written) === key) : [];

/** Whether `tasks` is an object in which some task has one of the `signs`, and none has dependencies but under `keys`. */
export function areNamedTasks(tasks: Value | undefined, signs: string[], ...keys: string[]): boolean {
  if (tasks?.kind !== "object") return false;
  const isForeign = (key: string): boolean =>
    (isDependencyKey(key) || isSynonym(key)) && !keys.includes(plainKey(key)) && key !== "requires";
  return (
    tasks.items.some((task) => signs.some((sign) => has(task, sign))) &&
    !tasks.items.some((task) => task.kind === "object" && (has(task, "tool") || task.keys.some(isForeign)))
  );
}

export const actions: Format = {
  recognises: ([root]) => areNamedTasks(field(root, "jobs"), ["runson", "uses"], "needs"),
  read: (documents) =>
    readNamedTasks(tasksUnder(documents, "jobs"), {
      key: "needs",
      dependenciesOf: (job) => idsUnder(job, "needs"),
    }),
};

export const compose: Format = {
  recognises: ([root]) =>
    areNamedTasks(
      field(root, "services"),
      ["image", "build", "extends", "ports", "environment"],
      "dependson",
    ),

  read(documents) {
    const services = tasksUnder(documents, "services");
    const byName = new Map(services);
    const own = (service: Value | undefined): string[] => {
      if (!service) return [];
      const written = field(service, "dependson");
      const isMap = written?.kind === "object" && !written.keys[0]?.startsWith("!");
      // `db:alias` and `db:ro` name the service `db`.
      const linked = [...idsUnder(service, "links"), ...idsUnder(service, "volumesfrom")]
        .filter((name) => !name.startsWith("container:"))
        .map((name) => name.replace(/:.*/, ""));
      const shared = ["networkmode", "ipc", "pid"].flatMap(
        (key) => /^service:(.+)/.exec(idText(field(service, key)) ?? "")?.[1] ?? [],
      );
      return [...(isMap ? written.keys : idsUnder(service, "dependson")), ...linked, ...shared];
    };
    const withBases = (service: Value): string[] => {
      const chain = new Set([service]);
      for (const link of chain) {
        const base = field(link, "extends");
        const name = has(base, "file") ? undefined : idText(field(base, "service") ?? base);
        if (chain.size < 100) chain.add(byName.get(name ?? "") ?? link);
      }
      return [...chain].flatMap(own);
    };
    return readNamedTasks(services, {
      key: "depends_on",
      dependenciesOf: withBases,
      mayBeElsewhere: () => has(documents[0], "include"),
    });
  },
};

export const taskfile: Format = {
  recognises: ([root]) =>
    /^[23]/.test(idText(field(root, "version")) ?? "") &&
    areNamedTasks(field(root, "tasks"), ["cmds", "cmd", "deps"], "deps"),

  read(documents) {
    const tasks = tasksUnder(documents, "tasks");
    const aliases = new Map(
      tasks.flatMap(([id, task]) => idsUnder(task, "aliases").map((alias) => [alias, id] as const)),
    );
    const isOpen = has(documents[0], "includes") || tasks.some(([id]) => id.includes("*"));
    return readNamedTasks(tasks, {
      key: "deps",
      dependenciesOf(task, id) {
        const commands = task.kind === "list" ? task.items : itemsOf(field(task, "cmds"));
        // A task fails if one that it calls does. It may call itself, with other variables.
        const called = [...commands, field(task, "cmd")].flatMap((cmd) => idText(field(cmd, "task")) ?? []);
        const names = [...idsUnder(task, "deps"), ...called.filter((name) => name !== id)];
        return names.map((name) => aliases.get(name) ?? name);
      },
      mayBeElsewhere: (name) => name.includes("{{") || name.startsWith(":") || (isOpen && /[:-]/.test(name)),
    });
  },
};

export const turbo: Format = {
  recognises([root]) {
    const tasks = field(root, "tasks") ?? field(root, "pipeline");
    if (tasks?.kind !== "object") return false;
    const names = tasks.items.flatMap((task) => (task.kind === "object" ? dependencyList(task) : []));
    const hasSign = names.some((name) => /^\^|.#\D/.test(idText(name) ?? ""));
    return (
      /turbo/.test(idText(field(root, "$schema")) ?? "") ||
      ((hasSign || has(root, "extends")) && areNamedTasks(tasks, ["dependson"], "dependson"))
    );
  },

  read(documents) {
    const [root] = documents;
    const tasks = tasksUnder(documents, has(root, "pipeline") ? "pipeline" : "tasks");
    const known = new Set(tasks.map(([id]) => id));
    const inherits = asList(field(root, "extends"), '"extends"').length > 0;
    return readNamedTasks(tasks, {
      key: "dependsOn",
      dependenciesOf(task, id) {
        // In `web#build`, the name `lint` is that package's own `web#lint`. `$NAME` is a variable.
        const prefix = id.slice(0, id.indexOf("#") + 1);
        const names = idsUnder(task, "dependson").filter((name) => !name.startsWith("$"));
        return names.map((name) => (known.has(prefix + name) ? prefix + name : name));
      },
      mayBeElsewhere: (name) => inherits || /^\^|^(?!\/\/#).+#/.test(name),
    });
  },
};
