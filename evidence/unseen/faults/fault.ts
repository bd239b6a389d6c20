/** What the adapter claims, and the requirements of its profile that the fault breaks. Spaces separate both. */
export type Entry = readonly [claims: string, breaks: string];

/** Says whether the named fault is switched on. */
export type Has<Entries> = (name: keyof Entries & string) => boolean;
