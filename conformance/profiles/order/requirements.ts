import type { Requirement } from "../../core/requirement.js";
import { SHAPE } from "../nodes/situations.js";

export const REQUIREMENTS: Requirement[] = [
  {
    id: "order.every-node-once",
    sentence: "The order holds every id exactly once.",
    harm: "work",
    essential: [SHAPE.join, SHAPE.tie, "a node on its own"],
    owns: ["once"],
    despite: ["width"],
  },
  {
    id: "order.dependencies-first",
    sentence: "Every node comes after all of its dependencies.",
    harm: "work",
    essential: [
      SHAPE.forward,
      SHAPE.chain,
      "a join whose deepest dependency is first",
      "a join whose deepest dependency is last",
    ],
    owns: ["dependencies"],
    despite: ["width"],
  },
  {
    id: "order.stable",
    sentence: "Of the nodes that are ready, the earliest in the input comes next.",
    needs: ["stable"],
    harm: "work",
    essential: ["a tie, then a lower level", "a tie, then a higher level", "a tie with ids falling"],
    owns: ["stable"],
    despite: ["width"],
  },
];
