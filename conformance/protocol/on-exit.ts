const cleanups = new Set<() => void>();

// Latest first, so that an adapter is dead before its folder is removed.
function cleanAll(): void {
  for (const cleanup of [...cleanups].reverse()) cleanup();
}

/** Runs `cleanup` once: when the function returned is called, or else when this process exits. */
export function onExit(cleanup: () => void): () => void {
  const once = (): void => {
    if (!cleanups.delete(once)) return;
    if (cleanups.size === 0) process.off("exit", cleanAll);
    cleanup();
  };
  if (cleanups.size === 0) process.on("exit", cleanAll);
  cleanups.add(once);
  return once;
}
