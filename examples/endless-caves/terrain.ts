export type Vec3 = [x: number, y: number, z: number];

export const [AIR, ROCK, SANDSTONE, MOSS, CRYSTAL, AMBER] = [0, 1, 2, 3, 4, 5];

/** Returns a random number from 0 to 1 that is always the same for the same whole coordinates. */
export function hash(x: number, y: number, z: number): number {
  let bits = Math.imul(x, 0x27d4eb2d) ^ Math.imul(y, 0x165667b1) ^ Math.imul(z, 0x2c1b3c6d);
  bits = Math.imul(bits ^ (bits >>> 15), 0x85ebca6b);
  return ((bits ^ (bits >>> 13)) & 0xffffff) / 0x1000000;
}

const mix = (a: number, b: number, t: number): number => a + (b - a) * t * t * (3 - 2 * t);

/** Smooth value noise from -0.5 to 0.5, with features about one unit wide. */
function noise(x: number, y: number, z: number): number {
  const i = Math.floor(x);
  const j = Math.floor(y);
  const k = Math.floor(z);
  const low = mix(hash(i, j, k), hash(i + 1, j, k), x - i);
  const high = mix(hash(i, j + 1, k), hash(i + 1, j + 1, k), x - i);
  const farLow = mix(hash(i, j, k + 1), hash(i + 1, j, k + 1), x - i);
  const farHigh = mix(hash(i, j + 1, k + 1), hash(i + 1, j + 1, k + 1), x - i);
  return mix(mix(low, high, y - j), mix(farLow, farHigh, y - j), z - k) - 0.5;
}

/** One main tunnel winds along the x axis for ever. This returns its centre. */
export const mainTunnel = (x: number): Vec3 => [x, 7 * Math.sin(x / 37), 18 * Math.sin(x / 29)];

function isOpen(x: number, y: number, z: number): boolean {
  const rough = noise(x / 5, y / 7, z / 5);
  const a = noise(x / 34, y / 20, z / 34);
  if (a + 0.13 * rough > 0.26) return true;
  // Side tunnels run where two noise fields are both near zero.
  if (Math.abs(a) < 0.1 && a ** 2 + noise(x / 40 + 99, y / 26, z / 40) ** 2 < (0.07 + 0.05 * rough) ** 2) return true;
  const [, tunnelY, tunnelZ] = mainTunnel(x);
  return (y - tunnelY) ** 2 + (z - tunnelZ) ** 2 < (6 + 4 * rough) ** 2;
}

/** Generates the block at any whole coordinates. */
export function blockAt(x: number, y: number, z: number): number {
  if (isOpen(x, y, z)) return AIR;
  const region = noise(x / 23 + 7, y / 23, z / 23);
  if (hash(x, y, z) < 0.012) return region > 0 ? CRYSTAL : AMBER;
  if (region > 0 && isOpen(x, y + 1, z)) return MOSS;
  return Math.sin(y / 2 + 6 * region) > 0.3 ? SANDSTONE : ROCK;
}
