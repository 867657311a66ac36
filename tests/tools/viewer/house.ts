import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { Document, NodeIO } from '@gltf-transform/core';
import { encode } from 'fast-png';
import { BoxGeometry } from 'three';
import { afterAll } from 'vitest';
import { writeVox } from 'voxleaf/bake';
import { modelFromPlan } from '../../support/levels.js';

/** The walker starts at `s` and faces east, towards a door at `d`. A crate stands at `c`. The other rooms are sealed. */
export const housePlan = modelFromPlan(
  `
  #################
  #.c.#...#...#...#
  #.s.d.*.#.*.#.*.#
  #.*.#...#...#...#
  #################
  #...#...#...#...#
  #################`,
  { scale: 2 },
);

export const houseFile = {
  voxels: 'house.vox',
  start: { position: [5, 1, 5], yaw: -90, height: 1.8 },
  doors: [{ name: '<b>hall</b>', min: [8, 1, 4], max: [9, 5, 6] }],
  props: [{ model: 'props/old crate.gltf', position: [5, 2, 2.5], scale: [1, 2, 1] }],
  textures: { tiles: ['floor.png'] },
  materials: { 'color-2': { texture: 0 } },
  tour: [
    { position: [5, 2.6, 5], lookAt: [20, 2.6, 5], caption: 'The <i>porch</i>' },
    { position: [12, 2.6, 5], lookAt: [20, 2.6, 5], caption: 'The hall' },
    { position: [15, 2.6, 5], lookAt: [20, 2.6, 5] },
  ],
};

/** Writes the house with a prop in two files and a texture, into a folder that goes when the tests end. */
export async function writeHouse() {
  const top = mkdtempSync(join(tmpdir(), 'voxleaf-house-'));
  afterAll(() => rmSync(top, { recursive: true }));
  const write = (name: string, content: Uint8Array | string) => {
    const path = join(top, 'house', name);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, content);
    return path;
  };
  const cube = new BoxGeometry().toNonIndexed().attributes.position.array;
  const gltf = new Document();
  const points = gltf.createAccessor('', gltf.createBuffer()).setType('VEC3').setArray(Float32Array.from(cube));
  const mesh = gltf.createMesh().addPrimitive(gltf.createPrimitive().setAttribute('POSITION', points));
  gltf.createScene().addChild(gltf.createNode().setMesh(mesh));
  const { json, resources } = await new NodeIO().writeJSON(gltf, { basename: 'crate' });
  const level = write('house.level.json', JSON.stringify(houseFile));
  const voxels = write('house.vox', writeVox(housePlan));
  const assets = [
    write('props/old crate.gltf', JSON.stringify(json)),
    write('props/crate.bin', resources['crate.bin']),
    write('floor.png', encode({ width: 2, height: 2, data: new Uint8Array(16).fill(255) })),
  ];
  return { top, level, voxels, assets, write };
}
