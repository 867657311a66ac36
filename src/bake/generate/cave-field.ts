import { layeredNoise, mix, noise } from './noise.js';

/** Noise is sampled this far apart and interpolated between, which is what makes large levels quick. */
const CELL = 4;
const TUNNEL_SCALE = 1 / 34;
const TUNNEL_RADIUS = 0.2;
const CAVERN_SCALE = 1 / 30;
const CAVERN_LEVEL = 0.42;
/** Caves are this much wider than they are high, so that their floors can be walked. */
const FLATTEN = 1.6;
const CHANNELS = 3;

/**
 * Says where rock is hollow, a column at a time. Tunnels run where two noises are both near zero, and caverns open
 * where a third is high. It is quickest when x changes fastest.
 */
export class CaveField {
  private readonly seed: number;
  private readonly height: number;
  /** Samples a lattice column. */
  private readonly stride: number;
  private readonly width: number;
  /** The two planes of lattice columns that the current z lies between. */
  private near: Float32Array;
  private far: Float32Array;
  private plane = 0;
  private readonly column: Float32Array;
  private readonly hollow: Uint8Array;

  constructor(seed: number, width: number, height: number) {
    this.seed = seed;
    this.height = height;
    this.width = Math.ceil(width / CELL) + 1;
    this.stride = (Math.ceil(height / CELL) + 1) * CHANNELS;
    this.near = this.samplePlane(0);
    this.far = this.samplePlane(1);
    this.column = new Float32Array(this.stride);
    this.hollow = new Uint8Array(height);
  }

  /** Returns an array with 1 at each hollow y. The next call reuses it, and must not have a lower z. */
  hollowAt(x: number, z: number): Uint8Array {
    while (this.plane < Math.floor(z / CELL)) {
      this.near = this.far;
      this.far = this.samplePlane(++this.plane + 1);
    }
    const { near, far, column, hollow, stride } = this;
    const [u, w] = [(x % CELL) / CELL, (z % CELL) / CELL];
    for (let i = 0, at = Math.floor(x / CELL) * stride; i < stride; i++, at++)
      column[i] = mix(mix(near[at], near[at + stride], u), mix(far[at], far[at + stride], u), w);
    for (let y = 0; y < this.height; y++) {
      const at = ((y / CELL) | 0) * CHANNELS;
      const v = (y % CELL) / CELL;
      const a = mix(column[at], column[at + CHANNELS], v);
      const b = mix(column[at + 1], column[at + 1 + CHANNELS], v);
      const cavern = mix(column[at + 2], column[at + 2 + CHANNELS], v);
      hollow[y] = Number(a * a + b * b < TUNNEL_RADIUS * TUNNEL_RADIUS || cavern > CAVERN_LEVEL);
    }
    return hollow;
  }

  private samplePlane(plane: number): Float32Array {
    const { seed, stride } = this;
    const samples = new Float32Array(this.width * stride);
    const z = plane * CELL;
    for (let at = 0; at < samples.length; at += CHANNELS) {
      const x = Math.floor(at / stride) * CELL;
      const y = ((at % stride) / CHANNELS) * CELL * FLATTEN;
      samples[at] = noise(seed, x * TUNNEL_SCALE, y * TUNNEL_SCALE, z * TUNNEL_SCALE);
      samples[at + 1] = noise(seed + 1, x * TUNNEL_SCALE + 0.5, y * TUNNEL_SCALE + 0.5, z * TUNNEL_SCALE + 0.5);
      samples[at + 2] = layeredNoise(seed + 2, 2, x * CAVERN_SCALE, y * CAVERN_SCALE, z * CAVERN_SCALE);
    }
    return samples;
  }
}
