import type { Implementation } from "../../conformance/adapters/implementation.js";
import type { Capability, ProfileName } from "../../conformance/profiles/registry.js";

interface Marks {
  /** A published scheduler has had a fault of this kind. */
  shipped?: true;
  /** It needs a process of its own: to be killed, to race, or because it never yields. */
  stdio?: true;
  /** It shows as a wait that runs to the time-out. */
  hangs?: true;
  /** What it claims, if not everything. */
  claims?: readonly Capability[];
}

export interface Fault extends Marks {
  /** A folder, a slash and a label. A fault that is planted in several profiles has one label in all. */
  name: string;
  profile: ProfileName;
  /** The requirement that it must be blamed on. */
  blame: `${ProfileName}.${string}`;
  /** Makes this process the adapter, for a fault in the transport. */
  serve?(implementation: Implementation): Promise<void>;
  implementation(): Implementation;
  /** The same code with the same claims, less the fault. */
  unpatched(): Implementation;
}

/** Members that replace those of a sound object. */
export type Patch<Sound> = Partial<Sound> & ThisType<Sound>;

/** A patch with state of its own is a function, called for each object that it is applied to. */
export type Entry<Sound> = (Partial<Sound> & Marks & ThisType<Sound>) | (() => Entry<Sound>);

/** Faults by name, under the requirement that each breaks (its id less the profile). */
export type Table<Sound> = Record<string, Record<string, Entry<Sound>>>;

type Build<Sound> = (
  plant: ((sound: Sound) => Sound) | undefined,
  claims: readonly Capability[] | undefined,
) => Omit<Implementation, "name" | "version">;

const opened = <Sound>(entry: Entry<Sound>): Partial<Sound> & Marks =>
  typeof entry === "function" ? opened(entry()) : entry;

export function faultsOf<Sound extends object>(
  profile: ProfileName,
  tables: Table<Sound>[],
  build: Build<Sound>,
): Fault[] {
  return tables.flatMap(Object.entries<Record<string, Entry<Sound>>>).flatMap(([requirement, entries]) =>
    Object.entries(entries).map(([label, entry]): Fault => {
      const name = `${profile}/${label}`;
      const { shipped, stdio, hangs, claims } = opened(entry);
      const plant = (sound: Sound): Sound => Object.assign(sound, opened(entry));
      const implementation = (): Implementation => ({ name, version: "0", ...build(plant, claims) });
      const unpatched = (): Implementation => ({ name, version: "0", ...build(undefined, claims) });
      const blame = `${profile}.${requirement}` as const;
      return { name, profile, blame, shipped, stdio, hangs, claims, implementation, unpatched };
    }),
  );
}
