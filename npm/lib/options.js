// Options as JavaScript callers give them.

/**
 * A null option counts as left out, except `sync`, where null has a meaning. A time is whatever `Date` takes.
 * @param {object | undefined} options
 * @returns {any}
 */
export function given(options) {
  const entries = Object.entries(options ?? {}).filter(([key, value]) => value != null || key === 'sync');
  return Object.fromEntries(
    entries.map(([key, value]) => [key, key === 'generatedAt' ? new Date(value).toISOString() : value]),
  );
}
