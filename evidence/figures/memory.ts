import { count, figure } from "../../bench/report/numbers.js";
import { inProcess } from "../../bench/subjects/in-process.js";
import { type Case, makeCase } from "../../bench/workloads/case.js";
import { chain, layered, type Shape } from "../../bench/workloads/shapes.js";
import type { FigureOptions } from "./figures.js";

export async function measure({ small }: FigureOptions): Promise<string> {
  const size = small ? 30_000 : 1e6;
  const reference = inProcess("reference", "reference", []);
  const listOf = (shape: Shape): Case => makeCase(size, shape, { kind: "add" });
  const weigh = async (built: Case): Promise<number> => (await reference.trial(built)).calls?.bytes as number;
  const allReady = await weigh(listOf(() => []));
  // In both of these lists one task is ready, so they differ in nothing but edges.
  const [sparse, dense] = [listOf(chain), listOf(layered(size, 1))];
  const edgeBytes = (await weigh(dense)) - (await weigh(sparse));
  await reference.stop();
  const perEdge = edgeBytes / (dense.dependencies.length - sparse.dependencies.length);
  return `A list of ${count(size)} tasks holds ${figure(allReady / size)} bytes a task and ${figure(perEdge)} an edge, without the descriptions' text.`;
}
