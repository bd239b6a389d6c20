export const MAX_BYTES = 256 * 2 ** 20;
/** Bounds memory, which size alone does not: `[0,0,…]` holds a value in every two bytes. */
export const MAX_VALUES = 10_000_000;
/** The parser recurses, so this also bounds its stack. */
export const MAX_DEPTH = 200;
