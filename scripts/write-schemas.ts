import { writeFileSync } from "node:fs";
import { schemaFiles } from "./schemas.js";

for (const [name, text] of schemaFiles()) writeFileSync(`spec/schemas/${name}`, text);
