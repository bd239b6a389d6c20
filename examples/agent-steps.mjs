// node examples/agent-steps.mjs
// Two steps run side by side, and a third is wired to their outputs and to the run's input.
import { Agent } from "dagcheck";

const agent = new Agent();

// A step without an inputMap is given the run's input.
agent.step({ name: "classify_query" }, async ({ query }) => ({
  classification: query.endsWith("?") ? "question" : "command",
}));
agent.step({ name: "guardian_validate" }, async ({ query }) => ({ allowed: !query.includes("password") }));

agent.step(
  {
    name: "gate_decision",
    dependsOn: ["classify_query", "guardian_validate"],
    inputMap: {
      query: "$input.query",
      kind: "$classify_query.classification",
      verdict: "$guardian_validate",
    },
  },
  async ({ query, kind, verdict }) => `${verdict.allowed ? "accepted" : "declined"} the ${kind}: ${query}`,
);

const { results } = await agent.run(
  { query: "Where is my order?" },
  {
    onStart: (id) => console.log(`start ${id}`),
    onFinish: (id, { status }) => console.log(`${status} ${id}`),
  },
);
console.log(results.gate_decision.output);
