import type { Fault } from "../sound/fault.js";

export function labelOf({ name }: Fault): string {
  return name.slice(name.indexOf("/") + 1);
}

export function needsKillOrRace({ blame }: Fault): boolean {
  return /\.(survives-kill|shared-is-atomic|claimed-once|durable)$/.test(blame);
}
