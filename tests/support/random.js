export const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));

export function seeded(seed) {
  let state = seed;
  const random = () => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return state / 2 ** 32;
  };
  const between = (low, high) => low + Math.floor(random() * (high - low + 1));
  const pick = (items) => items[between(0, items.length - 1)];
  /** Up to `most` of the pieces, joined. */
  const mix = (pieces, most) => times(between(1, most), () => pick(pieces)).join('');
  return { random, between, pick, mix };
}
