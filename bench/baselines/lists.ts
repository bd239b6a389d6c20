/** Each is loaded only by the process that measures it. */
export const LISTS = {
  reference: async () => (await import("../../src/index.js")).TodoList,
  "brute-force": async () => (await import("./brute-force.js")).BruteForceList,
  map: async () => (await import("./map.js")).MapList,
  graphology: async () => (await import("./graphology.js")).GraphologyList,
};

export type ListName = keyof typeof LISTS;
