import { Flaw } from "../json/source.js";
import {
  asId,
  asList,
  asObject,
  field,
  has,
  idText,
  itemsOf,
  requiredId,
  type Value,
} from "../json/values.js";
import { dependencyIds } from "./dependency-keys.js";
import type { Format, WrittenNode } from "./format.js";
import { refuseUnreadDependencies } from "./unread-dependencies.js";

/** A CronWorkflow wraps its workflow, and `kubectl get` wraps several. */
function templatesOf(resource: Value): Value[] {
  const spec = field(resource, "spec");
  return itemsOf(field(field(spec, "workflowspec") ?? spec, "templates"));
}

const resources = (documents: Value[]): Value[] =>
  documents.flatMap((root) =>
    has(root, "kind") && has(root, "items") ? itemsOf(field(root, "items")) : root,
  );

export const argo: Format = {
  recognises: (documents) =>
    resources(documents).some((root) => has(root, "kind") && templatesOf(root).length > 0),

  read(documents) {
    const workflows = resources(documents).filter((resource) => templatesOf(resource).length > 0);
    const graphs = workflows.flatMap((workflow, index) =>
      templatesOf(workflow).flatMap((template) => {
        const name = idText(field(field(workflow, "metadata"), "name")) ?? index + 1;
        return graphsOf(
          template,
          `${workflows.length > 1 ? `${name}:` : ""}${requiredId(template, "name", "template")}:`,
        );
      }),
    );
    if (graphs.length === 0) throw new Flaw(documents[0].at, 'found no template with a "dag" or "steps"');
    // Each template names its tasks afresh, so among several its name becomes part of the id.
    return { nodes: graphs.flatMap((read) => read(graphs.length > 1)) };
  },
};

function graphsOf(template: Value, prefix: string): ((prefixed: boolean) => WrittenNode[])[] {
  const list = field(field(template, "dag"), "tasks") ?? field(field(template, "containerset"), "containers");
  const groups = list ? [list] : asList(field(template, "steps"), '"steps"');
  const nameOf = (task: Value): string => requiredId(task, "name", "task");
  const read = (prefixed: boolean): WrittenNode[] => {
    const inFull = (name: string): string => (prefixed ? prefix + name : name);
    let before: string[] = [];
    return groups.flatMap((group) => {
      const tasks = itemsOf(group).map((task) => asObject(task, "a task"));
      const isRead = (key: string): boolean => key === "depends" || key === "dependencies";
      refuseUnreadDependencies(tasks, tasks.map(nameOf), { properKey: "depends", isRead, byNameOnly: true });
      const nodes = tasks.map((task) => ({
        id: inFull(nameOf(task)),
        // Steps run a group at a time.
        depends_on: list
          ? [...dependencyIds(task, (key) => key === "dependencies"), ...namesIn(field(task, "depends"))].map(
              inFull,
            )
          : before,
        at: task.at,
      }));
      before = nodes.map(({ id }) => id);
      return nodes;
    });
  };
  const inline = groups.flatMap(itemsOf).flatMap((task) => {
    const inner = field(task, "inline");
    return inner ? graphsOf(inner, `${prefix}${nameOf(task)}:`) : [];
  });
  return groups.length > 0 ? [read, ...inline] : [];
}

/** The tasks in an expression such as `(a.Succeeded || b) && !c.Failed`. */
function namesIn(expression: Value | undefined): string[] {
  if (!expression || ("text" in expression && expression.text === "")) return [];
  const operands = asId(expression, '"depends"').match(/[^\s&|!()]+/g) ?? [];
  return operands.map((name) =>
    name.replace(/\.((Any)?Succeeded|(All)?Failed|Errored|Skipped|Omitted|Daemoned)$/, ""),
  );
}
