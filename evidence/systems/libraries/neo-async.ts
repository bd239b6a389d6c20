import library from "neo-async";
import { serve } from "../../../conformance/adapters/serve.js";
import { installed } from "./installed.js";
import { overAuto } from "./over-auto.js";

// It refuses a cycle only when it gets there.
await serve({
  ...installed("neo-async"),
  limits: { avoid: ["partial-cycles"] },
  graph: overAuto(library.auto),
});
