import type { Material } from '../voxels/materials.js';

// A voxel's light is four channels of four bits: sky << 12 | red << 8 | green << 4 | blue. Occluders hold 0.

export const MAX_LIGHT = 15;

export const SKY_SHIFT = 12;

/** The bit positions of the red, green and blue channels. */
export const COLOR_SHIFTS = [8, 4, 0] as const;

/** The light of open air, and the background of every light store. */
export const FULL_SKY = 0xf000;

/** The level, 0 to 15, of the channel at `shift`. */
export const lightChannel = (light: number, shift: number): number => (light >> shift) & MAX_LIGHT;

const BYTE_SHIFTS = [...COLOR_SHIFTS, SKY_SHIFT];

/** Writes red, green, blue and sky as four bytes, in which 255 is full light. */
export function writeLightBytes(light: number, bytes: Record<number, number>, at: number): void {
  for (let channel = 0; channel < 4; channel++) bytes[at + channel] = 17 * lightChannel(light, BYTE_SHIFTS[channel]);
}

/** The light that a material gives off. Its strongest channel is at `material.emissive`, and a black one is white. */
export function emissionOf({ color, emissive }: Material): number {
  const channels = COLOR_SHIFTS.map((shift) => (color >> (2 * shift)) & 255);
  const strongest = Math.max(...channels);
  // A weaker channel also runs out sooner. The root keeps a warm lamp from turning red at the edge of its reach.
  const share = (channel: number): number => (strongest === 0 ? 1 : Math.sqrt(channel / strongest));
  return channels.reduce((light, channel) => (light << 4) | Math.round(emissive * share(channel)), 0);
}

export const emissionTable = (materials: readonly Material[]): Uint16Array => Uint16Array.from(materials, emissionOf);

/** Returns the higher of two lights' levels in each channel. */
export const brighter = (a: number, b: number): number =>
  Math.max(a & 0xf000, b & 0xf000) |
  Math.max(a & 0xf00, b & 0xf00) |
  Math.max(a & 0xf0, b & 0xf0) |
  Math.max(a & 0xf, b & 0xf);

/** Lowers each channel by one level, unless it is 0. */
export const dimmed = (light: number): number =>
  light - ((light | (light >> 1) | (light >> 2) | (light >> 3)) & 0x1111);
