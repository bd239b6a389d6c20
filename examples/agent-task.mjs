// node examples/agent-task.mjs
// A task decides for itself which steps run together, and yields results as it has them.
import { Agent } from "dagcheck";

const agent = new Agent();

agent.step({ name: "words" }, async ({ text }) => text.split(" ").length);
agent.step({ name: "characters" }, async ({ text }) => text.length);

agent.task({ name: "measure" }, async function* ({ query }) {
  yield { status: "measuring" };
  const [words, characters] = await Promise.all([
    agent.executeStep("words", { text: query }),
    agent.executeStep("characters", { text: query }),
  ]);
  yield { words, characters };
});

for await (const result of agent.executeTask("measure", { query: "Where is my order?" })) console.log(result);
