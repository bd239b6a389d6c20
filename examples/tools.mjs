// dagcheck run examples/plan-with-tools.json --tools examples/tools.mjs
// Each export is a tool. It gets the step's arguments, and may be async.

export function split({ text }) {
  return text.split(/\s+/);
}

export async function count({ items }) {
  return items.length;
}
