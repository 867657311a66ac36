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
    expect(names.length).toBeGreaterThan(1250);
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
    ['glow_lichen[north=true]', { emissive: 7 }],
    ['red_candle[lit=true,candles=4]', { emissive: 12 }],
    ['red_candle[lit=false,candles=4]', { emissive: 0 }],
    ['candle_cake[lit=true]', { emissive: 3 }],
    ['respawn_anchor[charges=0]', { emissive: 0 }],
    ['respawn_anchor[charges=2]', { emissive: 7 }],
    ['sea_pickle[pickles=3,waterlogged=true]', { emissive: 12 }],
    ['sea_pickle[pickles=3,waterlogged=false]', { emissive: 0 }],
    ['waxed_weathered_copper_bulb[lit=true]', { emissive: 8 }],
    ['cave_vines_plant[berries=true]', { emissive: 14 }],
    ['light[level=5]', { emissive: 5 }],
    ['light[level=bright]', { emissive: 0 }],
    ['vault[vault_state=active]', { emissive: 12 }],
    ['trial_spawner[trial_spawner_state=active]', { emissive: 8 }],
    ['red_wool_stairs', { color: material('red_wool').color }],
    ['poppy', { solid: false }],
    ['oak_fence_gate[open=false]', { solid: false }],
    ['iron_door', { solid: true }],
    ['oak_fence', { solid: true }],
    ['potted_oak_sapling', { color: material('flower_pot').color, solid: true }],
    ['tuff_brick_stairs', { color: material('tuff').color }],
  ])('gives %s its look', (state, expected) => expect(material(state)).toMatchObject(expected));
});

it('knows the blocks of Minecraft 26.2 and 26.3', () => {
  const cubes = ['cinnabar', 'polished_sulfur', 'potent_sulfur', 'poplar_planks', 'stripped_poplar_wood'];
  const others = `sulfur_spike cinnabar_brick_wall lime_concrete_slab poplar_shelf potted_poplar_sapling red_shrub
    red_poplar_leaves shelf_mushroom straw_bed poplar_wall_hanging_sign`.split(/\s+/);
  expect([...cubes, ...others].filter((name) => !VANILLA_BLOCKS.has(name))).toEqual([]);
  expect([...cubes, ...others].filter((name) => occludes(material(name)))).toEqual(cubes);
});

describe('unknown blocks', () => {
  it('do not occlude if their name or state suggests something thin or see-through', () => {
    const states = `shaft[axis=x] track oak_window maple_shelf hay_bed thorny_shrub potted_agave glass_casing fluid_pipe
      oak_table paper_lantern steel_grate thin_ice gizmo[waterlogged=false] gizmo[age=3] gizmo[thickness=tip]`;
    expect(states.split(/\s+/).filter((state) => occludes(material(`mod:${state}`)))).toEqual([]);
  });

  it('are otherwise cubes, whatever the mod is called', () => {
    const states = `mod:gizmo mod:maple_log[axis=x] mod:maple_bookshelf mod:flower_block mod:compost mod:slice
      mod:crusher[facing=east,lit=true] mod:maple_slab[type=double] glassworks:brick`;
    expect(states.split(/\s+/).filter((state) => !occludes(material(state)))).toEqual([]);
  });
});
