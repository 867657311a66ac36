import { describe, expect, it } from 'vitest';
import { namedColor } from '../../src/import/minecraft/block-colors.js';
import { blockMaterial } from '../../src/import/minecraft/block-material.js';
import { parseBlockState } from '../../src/import/minecraft/block-state.js';
import { stateOfNumericId } from '../../src/import/minecraft/legacy.js';
import { VANILLA_BLOCKS } from '../../src/import/minecraft/vanilla.js';
import { occludes } from '../../src/voxels/materials.js';

const material = (state: string) => blockMaterial(parseBlockState(state));
const names = [...VANILLA_BLOCKS.keys()].filter((name) => !/(^|_)air$/.test(name));

describe('vanilla blocks', () => {
  it('each have a colour by name', () => {
    expect(names.length).toBeGreaterThan(1100);
    expect(names.filter((name) => namedColor(name) === undefined)).toEqual([]);
  });

  it('cover every numeric id and data value', () => {
    const states = Array.from({ length: 4096 }, (_, index) => stateOfNumericId(index >> 4, index & 15).name);
    expect([...new Set(states)].filter((name) => !VANILLA_BLOCKS.has(name))).toEqual(['legacy:253', 'legacy:254']);
  });

  it('have shapes of whole sixteenths inside their voxel, whichever way they face', () => {
    const broken = names
      .flatMap((name) =>
        ['north', 'east', 'south', 'west', 'up', 'down'].map((side) => `${name}[facing=${side},${side}=true]`),
      )
      .filter((state) =>
        material(state).shape?.some(
          (box) =>
            !box.every(
              (at, index) => Number.isInteger(at) && at >= 0 && at <= 16 && (index > 2 || at < box[index + 3]),
            ),
        ),
      );
    expect(broken).toEqual([]);
  });

  it('occlude only where they are opaque full cubes', () => {
    const others = names.filter((name) => occludes(material(name)) && VANILLA_BLOCKS.get(name)?.body !== 'cube');
    expect(others.sort()).toEqual(['mud', 'powder_snow', 'soul_sand']);
    expect(
      ['stone', 'glowstone', 'oak_slab[type=double]', 'snow[layers=8]'].every((state) => occludes(material(state))),
    ).toBe(true);
    expect(occludes(material('piston[extended=true]'))).toBe(false);
  });

  it.each([
    ['oak_slab[type=top]', [[0, 8, 0, 16, 16, 16]]],
    [
      'oak_stairs[facing=east,half=bottom,shape=straight]',
      [
        [0, 0, 0, 16, 8, 16],
        [8, 8, 0, 16, 16, 16],
      ],
    ],
    [
      'oak_stairs[facing=south,half=top,shape=outer_left]',
      [
        [0, 8, 0, 16, 16, 16],
        [8, 0, 8, 16, 8, 16],
      ],
    ],
    [
      'glass_pane[north=false,west=true]',
      [
        [7, 0, 7, 9, 16, 9],
        [0, 0, 7, 7, 16, 9],
      ],
    ],
    ['oak_trapdoor[facing=east,open=true]', [[0, 0, 0, 3, 16, 16]]],
    ['oak_door[facing=east,hinge=left,open=false]', [[0, 0, 0, 16, 16, 3]]],
    ['red_carpet', [[0, 0, 0, 16, 1, 16]]],
    ['wall_torch[facing=south]', [[7, 3, 0, 9, 13, 3]]],
    ['stone_button[face=floor,facing=north]', [[5, 0, 6, 11, 2, 10]]],
    ['campfire', [[0, 0, 0, 16, 7, 16]]],
  ])('shapes %s', (state, shape) => expect(material(state).shape).toEqual(shape));

  it.each([
    ['water[level=3]', { kind: 'translucent', solid: false }],
    ['red_stained_glass_pane', { kind: 'translucent', solid: true, color: material('red_wool').color }],
    ['oak_leaves', { kind: 'cutout', solid: true }],
    ['lava', { emissive: 15, solid: false }],
    ['torch', { emissive: 14, solid: false }],
    ['redstone_lamp[lit=true]', { emissive: 15 }],
    ['redstone_lamp[lit=false]', { emissive: 0 }],
    ['campfire[lit=false]', { emissive: 0 }],
    ['poppy', { solid: false }],
    ['oak_fence_gate[open=false]', { solid: false }],
    ['iron_door', { solid: true }],
    ['oak_fence', { solid: true }],
    ['potted_oak_sapling', { color: material('flower_pot').color, solid: true }],
    ['tuff_brick_stairs', { color: material('tuff').color }],
  ])('gives %s its look', (state, expected) => expect(material(state)).toMatchObject(expected));
});
