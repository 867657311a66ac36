import type { Vector3 } from 'three';
import { type Box, type Level, growBox, unionBox } from 'voxleaf';
import type { Pose } from '../pose.js';
import { type Quad, greedyQuads } from './greedy-mesh.js';
import { alignBox, cubesOver, isOpaqueCube } from './sections.js';

export interface Section {
  box: Box;
  /** Holds a byte a voxel, which is 1 where the voxel hides what is behind it. */
  opaque: Uint8Array;
  /** Holds the greedy mesh of each of the six sides. */
  sides: Quad[][];
}

/** A level as an engine like Minecraft stores it. Its sections are numbered as `cubesOver(bounds)` lists them. */
export interface SectionedLevel {
  bounds: Box;
  sections: Section[];
}

/** The sections also cover every pose, because the section graph can search only from inside them. */
export async function readSections(level: Level, poses: Pose[]): Promise<SectionedLevel> {
  const eyes = poses.map(({ position }) => growBox({ min: position, max: position }, 1));
  const bounds = alignBox(eyes.reduce<Box>(unionBox, growBox(level.bounds, 1)));
  const isOpaque = Uint8Array.from(level.materials, (material) => Number(isOpaqueCube(material)));
  const sections: Section[] = [];
  for (const box of cubesOver(bounds)) {
    await level.load(growBox(box, 1));
    const ids = level.readVoxels(growBox(box, 1));
    const opaque = new Uint8Array(level.readVoxels(box).map((id) => isOpaque[id]));
    sections.push({ box, opaque, sides: [0, 1, 2, 3, 4, 5].map((side) => greedyQuads(ids, isOpaque, side)) });
  }
  return { bounds, sections };
}

/** Lists the sections that have any face. */
export const meshedSections = (sections: Section[]): number[] =>
  [...sections.keys()].filter((section) => sections[section].sides.some((quads) => quads.length > 0));

/** Says whether any face on one side of a section can point towards the eye. */
export function isFacing({ box }: Section, side: number, eye: Vector3): boolean {
  const axis = side >> 1;
  return side & 1 ? eye.getComponent(axis) > box.min[axis] : eye.getComponent(axis) < box.max[axis];
}

/** Counts a section's triangles, without the sides that point away from the eye. */
export const facingTriangles = (section: Section, eye: Vector3): number =>
  section.sides.reduce((count, quads, side) => count + (isFacing(section, side, eye) ? 2 * quads.length : 0), 0);
