const TIME_UNITS = [
  [1e9, "s"],
  [1e6, "ms"],
  [1e3, "µs"],
] as const;

export function count(value: number): string {
  return value.toLocaleString("en");
}

/** Two digits, since no timing here is steadier than that. */
export function figure(value: number): string {
  return value.toLocaleString("en", { maximumSignificantDigits: 2 });
}

export function duration(nanoseconds: number): string {
  const rounded = Number(Math.max(0, nanoseconds).toPrecision(2));
  const [scale, unit] = TIME_UNITS.find(([scale]) => rounded >= scale) ?? [1, "ns"];
  return `${figure(rounded / scale)} ${unit}`;
}

/** What a result's sizes count. */
export function nounOf({ phase }: { phase?: string }): string {
  return phase ? "steps" : "tasks";
}
