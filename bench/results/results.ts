import { z } from "zod";

export const RESULTS_VERSION = 2;

/** How a subject was reached: called directly, timed by its adapter's own clock, or timed as a whole process. */
const via = z.enum(["process", "inside", "protocol"]);

/** One subject on one workload at one size. Times are in nanoseconds. */
const point = z.object({
  size: z.int().positive(),
  /** The edges reached, or the tasks added, rendered or run. */
  units: z.int(),
  samples: z.array(z.number()).min(1),
  /** What the smallest case costs, or one step of the clock if that is more. */
  resolution: z.number(),
  bytesPerTask: z.number().nullish(),
  peakBytes: z.number().optional(),
});

const series = z.object({
  subject: z.string(),
  via,
  clock: z.enum(["processor", "elapsed"]),
  points: z.array(point),
  /** Why it has no point at the next size. */
  stopped: z
    .object({
      size: z.int().positive(),
      why: z.enum(["budget", "timeout", "wrong", "crash"]),
      detail: z.string().optional(),
    })
    .nullable(),
  exponent: z.number().nullable(),
  verdict: z.enum(["meets", "exceeds", "unclear", "wrong"]),
});

const workload = z.object({
  name: z.string(),
  title: z.string(),
  /** Only the workloads of the profile `graph` have phases. */
  phase: z.string().optional(),
  unit: z.enum(["edge", "task"]),
  stated: z.number(),
  series: z.array(series),
});

const subject = z.object({ id: z.string(), name: z.string(), via });

export const results = z.object({
  bench: z.int(),
  dagcheck: z.string(),
  seed: z.int(),
  machine: z.object({ cpu: z.string(), cores: z.int(), system: z.string(), node: z.string() }),
  /** The first is the one under test. */
  subjects: z.tuple([subject], subject),
  workloads: z.array(workload),
  notes: z.array(z.string()),
});

/** A series of version 1 does not say how it was timed. */
export const resultsVersion1 = results.extend({
  workloads: z.array(workload.extend({ series: z.array(series.omit({ via: true, clock: true })) })),
});

export type Via = z.infer<typeof via>;
export type Point = z.infer<typeof point>;
export type Series = z.infer<typeof series>;
export type WorkloadResult = z.infer<typeof workload>;
export type Results = z.infer<typeof results>;

/** A size's time is that of its fastest trial, since noise only ever adds to it. */
export function timeOf({ samples }: Point): number {
  return samples.reduce((least, sample) => Math.min(least, sample));
}

export function seriesOf(
  workload: WorkloadResult | undefined,
  subject: string | undefined,
): Series | undefined {
  return workload?.series.find((one) => one.subject === subject);
}

/** Only then does a ratio of their times mean anything. */
export function areAlike(one: Series, other: Series): boolean {
  return one.via === other.via && one.clock === other.clock;
}
