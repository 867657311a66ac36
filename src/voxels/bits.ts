export function countBits(word: number): number {
  const pairs = word - ((word >>> 1) & 0x55555555);
  const nibbles = (pairs & 0x33333333) + ((pairs >>> 2) & 0x33333333);
  return Math.imul((nibbles + (nibbles >>> 4)) & 0x0f0f0f0f, 0x01010101) >>> 24;
}

export const lowestBit = (word: number): number => 31 - Math.clz32(word & -word);

/** One past the highest set bit. */
export const bitLength = (word: number): number => 32 - Math.clz32(word);

/** The bits of the `word`th 32-bit word that lie in [from, to). */
export function rangeBits(from: number, to: number, word: number): number {
  const low = from - (word << 5);
  const high = to - (word << 5);
  if (low >= 32 || high <= 0) return 0;
  return (low > 0 ? -1 << low : -1) & (high < 32 ? ~(-1 << high) : -1);
}

export function reverseBits(word: number): number {
  let bits = ((word >>> 1) & 0x55555555) | ((word & 0x55555555) << 1);
  bits = ((bits >>> 2) & 0x33333333) | ((bits & 0x33333333) << 2);
  bits = ((bits >>> 4) & 0x0f0f0f0f) | ((bits & 0x0f0f0f0f) << 4);
  return (bits >>> 24) | ((bits >>> 8) & 0xff00) | ((bits & 0xff00) << 8) | (bits << 24);
}

/** Transposes, in place, the 32 × 32 bit matrix whose rows are `stride` words apart, by swapping ever smaller blocks. */
export function transposeBits(words: Int32Array, start: number, stride: number): void {
  for (let block = 16, keep = 0xffff; block > 0; block >>= 1, keep ^= keep << block)
    for (let row = 0; row < 32; row = (row + block + 1) & ~block) {
      const upper = start + row * stride;
      const lower = upper + block * stride;
      const swapped = ((words[upper] >>> block) ^ words[lower]) & keep;
      words[lower] ^= swapped;
      words[upper] ^= swapped << block;
    }
}
