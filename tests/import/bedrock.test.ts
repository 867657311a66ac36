import { Int8, write } from 'nbtify';
import { describe, expect, it } from 'vitest';
import { javaState } from '../../src/import/minecraft/bedrock-states.js';
import { parseBlockState } from '../../src/import/minecraft/block-state.js';
import { readVoxels } from '../../src/import/read-voxels.js';
import { int, namesOf, refusal } from './files.js';

function mcstructure(size: number[], layers: unknown[], names: string[], block_position_data = {}) {
  const block_palette = names.map((name) => ({ name: `minecraft:${name}`, states: {} }));
  const structure = { block_indices: layers, palette: { default: { block_palette, block_position_data } } };
  return write({ format_version: int(1), size: size.map(int), structure }, { rootName: '', endian: 'little' });
}

describe('a .mcstructure', () => {
  const cells = [0, -1, 1, 2, 2, 3, 2, 2, 2, 2, 2, 4];
  const names = ['brick_block', 'snow', 'air', 'bed', 'border_block'];
  const beds = { 5: { block_entity_data: { color: new Int8(11) } } };

  it.each([
    ['lists', [cells.map(int), cells.map(() => int(-1))]],
    ['one int array', [Int32Array.from(cells)]],
  ])('is read from %s, with z fastest', async (_, layers) => {
    const model = await readVoxels(await mcstructure([2, 3, 2], layers, names, beds), 'file');
    expect(namesOf(model)).toEqual({
      '0,0,0': 'minecraft:bricks',
      '0,1,0': 'minecraft:snow_block',
      '0,2,1': 'minecraft:blue_bed',
      '1,2,1': 'bedrock:border_block',
    });
    expect([model.format, model.unknownBlocks]).toEqual(['mcstructure', ['bedrock:border_block']]);
  });

  it.each([
    ['fewer blocks', [2, 1, 1], [0]],
    ['not in its palette', [1, 1, 1], [7]],
    ['the limit', [9999, 1, 1], [0]],
  ])('is refused with "%s"', async (cause, size, layer) => {
    const bytes = await mcstructure(size, [layer.map(int)], ['stone']);
    expect((await refusal(readVoxels(bytes, 'file'))).message).toContain(cause);
  });
});

it.each([
  ['wool[color=silver]', 'light_gray_wool'],
  ['stone[stone_type=granite]', 'granite'],
  ['stone', 'stone'],
  ['stone_stairs[weirdo_direction=2,upside_down_bit=1]', 'cobblestone_stairs[facing=south,half=top]'],
  ['oak_slab[minecraft:vertical_half=top]', 'oak_slab[type=top]'],
  ['wooden_slab[wood_type=birch,top_slot_bit=1]', 'birch_slab[type=top]'],
  ['oak_double_slab[minecraft:vertical_half=top]', 'oak_slab[type=double]'],
  ['torch[torch_facing_direction=west]', 'wall_torch[facing=east]'],
  ['lit_redstone_lamp', 'redstone_lamp[lit=true]'],
  ['fence[wood_type=spruce]', 'spruce_fence'],
  ['flower_pot[update_bit=0]', 'flower_pot'],
  ['chest[minecraft:cardinal_direction=east]', 'chest[facing=east]'],
  ['chain[pillar_axis=x]', 'iron_chain[axis=x]'],
  ['seaLantern', 'sea_lantern'],
  ['wooden_door[direction=1,door_hinge_bit=1,open_bit=0,upper_block_bit=1]', 'oak_door[half=upper,hinge=right]'],
  ['mymod:maple_log', 'mymod:maple_log'],
])("Bedrock's %s is Java's %s", (bedrock, java) => {
  const entry = { name: bedrock.split('[')[0], states: parseBlockState(bedrock).properties };
  expect(javaState(entry)).toEqual(parseBlockState(java));
});
