import { decode, hasPngSignature } from 'fast-png';
import { MAX_TEXTURE_PIXELS, badInput, checkLimit } from '../limits.js';

/** Larger textures are scaled down to this edge. */
const MAX_EDGE = 128;
/** The milliseconds of a game tick. */
const TICK = 50;
/** A longer animation is cut short. */
const MAX_STEPS = 1024;

/** RGBA bytes, from the top row down. */
export interface Image {
  width: number;
  height: number;
  data: Uint8Array;
}

export interface Texture {
  /** The frames are square. A still texture has one. */
  frames: Image[];
  /** The index of the frame for each step of `stepTime` milliseconds. */
  steps: number[];
  stepTime: number;
  /** Whether any pixel is less than half opaque. */
  hasHoles: boolean;
  /** Among the pixels that are not clear, the share that can be seen through. */
  blendedShare: number;
}

/** The `animation` of a texture's `.mcmeta` file. */
export interface Animation {
  frametime?: number;
  width?: number;
  height?: number;
  frames?: (number | { index: number; time?: number })[];
}

export function readTexture(png: Uint8Array, animation: Animation | undefined): Texture {
  const image = decodePng(png);
  // A pack that relies on the game's own `.mcmeta` files has strips with none. They show their first frame.
  const edge = animation || image.height >= 3 * image.width ? Math.min(image.width, image.height) : undefined;
  const [width, height] = [animation?.width ?? edge ?? image.width, animation?.height ?? edge ?? image.height];
  const columns = Math.floor(image.width / width);
  const count = animation ? columns * Math.floor(image.height / height) : 1;
  if (!(width >= 1 && height >= 1 && count >= 1 && count <= MAX_STEPS)) throw badInput('has no frames of that size');
  const frames = Array.from({ length: count }, (_, frame) => {
    const corner: [number, number] = [(frame % columns) * width, Math.floor(frame / columns) * height];
    return resized(image, Math.min(MAX_EDGE, Math.max(width, height)), [...corner, width, height]);
  });
  let [holes, blended, shown] = [0, 0, 0];
  for (let at = 3; at < image.data.length; at += 4) {
    const alpha = image.data[at];
    holes += Number(alpha < 128);
    shown += Number(alpha >= 16);
    blended += Number(alpha >= 16 && alpha < 240);
  }
  return {
    frames,
    ...stepsOf(animation ?? {}, count),
    hasHoles: holes > 0,
    blendedShare: blended / Math.max(1, shown),
  };
}

function stepsOf({ frametime = 1, frames }: Animation, count: number): Pick<Texture, 'steps' | 'stepTime'> {
  const listed = (frames ?? [...Array(count).keys()])
    .map((frame) => ({ time: frametime, ...(typeof frame === 'number' ? { index: frame } : frame) }))
    .filter(
      ({ index, time }) => index >= 0 && index < count && Number.isInteger(index) && Number.isInteger(time) && time > 0,
    );
  const ticks = listed.reduce((divisor, { time }) => greatestDivisor(divisor, time), 0);
  const steps = listed.flatMap(({ index, time }) => Array<number>(Math.min(time / ticks, MAX_STEPS)).fill(index));
  return { steps: steps.length > 0 ? steps.slice(0, MAX_STEPS) : [0], stepTime: TICK * Math.max(1, ticks) };
}

const greatestDivisor = (a: number, b: number): number => (b === 0 ? a : greatestDivisor(b, a % b));

function decodePng(png: Uint8Array): Image {
  if (!hasPngSignature(png) || png.length < 24) throw badInput('is not a PNG image');
  const header = new DataView(png.buffer, png.byteOffset);
  checkLimit(header.getUint32(16) * header.getUint32(20), MAX_TEXTURE_PIXELS, 'pixels');
  const { width, height, data: samples, depth, channels, palette, transparency } = decode(png);
  if (channels === 4 && samples instanceof Uint8Array) return { width, height, data: samples };
  const [most, rowBytes] = [2 ** depth - 1, Math.ceil((width * depth) / 8)];
  const sampleAt = (pixel: number, channel: number): number => {
    if (depth >= 8) return samples[channels * pixel + channel];
    const bit = (pixel % width) * depth;
    return (samples[rowBytes * Math.floor(pixel / width) + (bit >> 3)] >> (8 - depth - (bit & 7))) & most;
  };
  const data = new Uint8Array(4 * width * height);
  for (let pixel = 0; pixel < width * height; pixel++) {
    const indexed = channels === 1 ? palette?.[sampleAt(pixel, 0)] : undefined;
    for (let at = 0; at < 3; at++)
      data[4 * pixel + at] = indexed?.[at] ?? (255 * sampleAt(pixel, channels > 2 ? at : 0)) / most;
    if (indexed) data[4 * pixel + 3] = indexed[3] ?? 255;
    else if (channels % 2 === 0) data[4 * pixel + 3] = (255 * sampleAt(pixel, channels - 1)) / most;
    else data[4 * pixel + 3] = transparency?.every((clear, at) => clear === sampleAt(pixel, at)) ? 0 : 255;
  }
  return { width, height, data };
}

/** Scales a rectangle of an image to a square. Each pixel is the mean of those under it, weighted by their alpha. */
export function resized(
  image: Image,
  edge: number,
  [left, top, width, height] = [0, 0, image.width, image.height],
): Image {
  if ([image.width, image.height, width, height].every((length) => length === edge)) return image;
  const [source, data] = [image.data, new Uint8ClampedArray(4 * edge * edge)];
  const startOf = (at: number, length: number): number => Math.floor((at * length) / edge);
  for (let y = 0, to = 0; y < edge; y++)
    for (let x = 0; x < edge; x++, to += 4) {
      const columns = Math.max(1, startOf(x + 1, width) - startOf(x, width));
      const rows = Math.max(1, startOf(y + 1, height) - startOf(y, height));
      let [red, green, blue, alpha] = [0, 0, 0, 0];
      for (let row = 0; row < rows; row++) {
        const first = 4 * (left + startOf(x, width) + (top + startOf(y, height) + row) * image.width);
        for (let at = first; at < first + 4 * columns; at += 4) {
          red += source[at] * source[at + 3];
          green += source[at + 1] * source[at + 3];
          blue += source[at + 2] * source[at + 3];
          alpha += source[at + 3];
        }
      }
      data[to] = red / alpha;
      data[to + 1] = green / alpha;
      data[to + 2] = blue / alpha;
      data[to + 3] = alpha / (rows * columns);
    }
  return { width: edge, height: edge, data: new Uint8Array(data.buffer) };
}
