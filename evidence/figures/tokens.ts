import { countTokens } from "gpt-tokenizer/encoding/o200k_base";
import { uniformInt } from "pure-rand/distribution/uniformInt";
import { mersenne } from "pure-rand/generator/mersenne";
import { count } from "../../bench/report/numbers.js";
import { TodoList } from "../../src/index.js";
import { table } from "./figures.js";

const VERBS = ["Fetch", "Parse", "Validate", "Summarise", "Index", "Review", "Publish"];
const THINGS = [
  "the sales report",
  "customer feedback",
  "the API schema",
  "last week's logs",
  "the price list",
];

/** Twenty strands of fifty tasks with some links across, worked through until `done` have succeeded. */
function project(done: number): TodoList {
  const random = mersenne(1);
  const pick = (words: string[]): string => words[uniformInt(random, 0, words.length - 1)] as string;
  const todo = new TodoList();
  for (let id = 1; id <= 1000; id++) {
    const across = id > 40 && id % 10 === 0 ? [id - uniformInt(random, 21, 39)] : [];
    todo.addTask(`${pick(VERBS)} ${pick(THINGS)} for region ${id % 20}`, id > 20 ? [id - 20, ...across] : []);
  }
  const claim = (): number => todo.claimTask()?.id as number;
  for (let finished = 0; finished < done; finished++) todo.changeTaskStatus(claim(), "SUCCEEDED");
  if (done > 0)
    for (const id of [claim(), claim(), claim(), claim()].slice(2)) todo.changeTaskStatus(id, "FAILED");
  return todo;
}

export async function measure(): Promise<string> {
  const lists = [0, 500, 900].map(project);
  const row = (label: string, view: (todo: TodoList) => string): string[] => [
    label,
    ...lists.map((todo) => count(countTokens(view(todo)))),
  ];
  return table([
    ["Tasks done", "0", "500", "900"],
    row("`renderForLlm`", (todo) => todo.renderForLlm()),
    row("`renderCompact`", (todo) => todo.renderCompact()),
    row("budget 1,000, tokenizer", (todo) => todo.renderCompact({ budget: 1000, countTokens })),
    row("budget 1,000, estimate", (todo) => todo.renderCompact({ budget: 1000 })),
  ]);
}
