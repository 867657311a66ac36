// This uses only integer hashing, + and *, which give the same bits in every JavaScript engine. Math.sin and Math.pow do not.

/** A number in [0, 1) for each lattice point. */
export function hash(seed: number, x: number, y: number, z: number): number {
  let mixed = seed ^ Math.imul(x, 0x9e3779b1) ^ Math.imul(y, 0x85ebca77) ^ Math.imul(z, 0xc2b2ae3d);
  mixed = Math.imul(mixed ^ (mixed >>> 15), 0x2c1b3c6d);
  mixed = Math.imul(mixed ^ (mixed >>> 13), 0x297a2d39);
  return ((mixed ^ (mixed >>> 16)) >>> 0) / 2 ** 32;
}

export const mix = (from: number, to: number, share: number): number => from + (to - from) * share;

const ease = (share: number): number => share * share * (3 - 2 * share);

/** Smooth value noise in [-1, 1) with features about one unit wide. */
export function noise(seed: number, x: number, y: number, z: number): number {
  const [cx, cy, cz] = [Math.floor(x), Math.floor(y), Math.floor(z)];
  const [u, v, w] = [ease(x - cx), ease(y - cy), ease(z - cz)];
  const row = (dy: number, dz: number): number =>
    mix(hash(seed, cx, cy + dy, cz + dz), hash(seed, cx + 1, cy + dy, cz + dz), u);
  return 2 * mix(mix(row(0, 0), row(1, 0), v), mix(row(0, 1), row(1, 1), v), w) - 1;
}

/** Layers of noise, each twice as fine and half as strong as the last. In [-1, 1). */
export function layeredNoise(seed: number, layers: number, x: number, y: number, z: number): number {
  let sum = 0;
  let total = 0;
  for (let layer = 0, scale = 1; layer < layers; layer++, scale *= 2) {
    // The shift keeps the layers' lattices from lining up.
    const shift = 0.37 * layer;
    sum += noise(seed + layer, x * scale + shift, y * scale + shift, z * scale + shift) / scale;
    total += 1 / scale;
  }
  return sum / total;
}
