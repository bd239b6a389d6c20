import type { Patch, Table } from "../../sound/fault.js";
import { List } from "../../sound/list.js";

const sound = List.prototype;

/** Keeps the table until one of the named calls is made. */
const cachedUntil =
  (...calls: ("add" | "change" | "retry" | "link" | "claim")[]) =>
  (): Patch<List> => {
    let text: string | undefined;
    const clearing = calls.map((call) => [
      call,
      function (this: List, ...args: unknown[]): unknown {
        text = undefined;
        return Reflect.apply(sound[call], this, args);
      },
    ]);
    return {
      ...Object.fromEntries(clearing),
      render(this: List) {
        text ??= sound.render.call(this);
        return text;
      },
    };
  };

export const render: Table<List> = {
  render: {
    "final-newline": {
      render() {
        return `${sound.render.call(this)}\n`;
      },
    },
    "empty-summary-ends-in-a-space": {
      summary: (tasks) => `${sound.summary(tasks)}${tasks.length ? "" : " "}`,
    },
    "summary-in-order-of-appearance": {
      summary(tasks) {
        const counts = [...new Set(tasks.map(({ status }) => status))].map(
          (status) => `${status}=${tasks.filter((task) => task.status === status).length}`,
        );
        return [`# tasks=${tasks.length}`, ...counts].join(" ");
      },
    },
    "total-counts-used-up-ids": {
      refusal(task) {
        const refusal = sound.refusal.call(this, task);
        if (refusal) this.nextId++;
        return refusal;
      },
      summary(tasks) {
        return sound.summary(tasks).replace(/\d+/, `${this.nextId - 1}`);
      },
    },
    "description-not-escaped": { quote: (text) => `"${text}"` },
    "backslash-not-escaped": { quote: (text) => sound.quote(text).replaceAll("\\\\", "\\") },
    "control-characters-as-hex": { quote: (text) => sound.quote(text).replace(/(?<!\\)\\u00/g, "\\x") },
    "description-cut-to-200": { quote: (text) => sound.quote(text.slice(0, 200)) },
    "dollar-patterns-expand": { quote: (text) => "@".replace("@", sound.quote(text)) },
    "dependencies-sorted-in-table": {
      line: (task) => sound.line({ ...task, depends_on: task.depends_on.toSorted((a, b) => a - b) }),
    },
    "subtasks-shown-as-dependencies": {
      line(task) {
        return sound.line({
          ...task,
          depends_on: [...task.depends_on, ...(this.find(task.id)?.subtasks ?? [])],
        });
      },
    },
    "table-of-50-rows": {
      render() {
        return sound.render.call(this).split("\n").slice(0, 52).join("\n");
      },
    },
    "table-stale-after-change": () => ({ shipped: true, ...cachedUntil("add", "retry", "link", "claim")() }),
    "table-stale-after-retry": cachedUntil("add", "change", "link", "claim"),
    "table-stale-after-link": cachedUntil("add", "change", "retry", "claim"),
    "table-stale-after-claim": cachedUntil("add", "change", "retry", "link"),
  },
};
