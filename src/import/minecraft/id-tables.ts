import { parseBlockState } from './block-state.js';
import { isCompound, isText } from './fields.js';
import type { Compound, Tag } from './nbt.js';

/**
 * The ids that mean another block than in Java Edition 1.12, by the file's `Materials` tag. A number sets the id of the
 * next name, and the names after it count up. Bedrock blocks that Java lacks have the namespace `bedrock`.
 */
const EDITIONS = new Map<Tag | undefined, string>([
  [
    'Pocket',
    `95 barrier 125 dropper activator_rail 157 double_wooden_slab wooden_slab 188 repeating_command_block
    chain_command_block glass_pane stained_glass_pane 198 grass_path bedrock:item_frame 205 shulker_box 207 frosted_ice
    end_rod 210 bedrock:allow bedrock:deny bedrock:border_wall 218 shulker_box purple_glazed_terracotta
    white_glazed_terracotta orange_glazed_terracotta magenta_glazed_terracotta light_blue_glazed_terracotta
    yellow_glazed_terracotta lime_glazed_terracotta pink_glazed_terracotta gray_glazed_terracotta
    silver_glazed_terracotta cyan_glazed_terracotta 231 blue_glazed_terracotta brown_glazed_terracotta
    green_glazed_terracotta red_glazed_terracotta black_glazed_terracotta concrete concrete_powder
    bedrock:chemistry_table torch chorus_plant stained_glass bedrock:camera podzol beetroots stonecutter
    bedrock:glowing_obsidian bedrock:nether_reactor bedrock:update_block bedrock:update_block piston_extension observer
    structure_block glass stained_glass`,
  ],
  [
    'Classic',
    `21 red_wool orange_wool yellow_wool lime_wool green_wool cyan_wool cyan_wool light_blue_wool blue_wool purple_wool
    purple_wool magenta_wool pink_wool black_wool light_gray_wool white_wool`,
  ],
]);

const entriesOf = (tag: Tag | undefined): [string, Tag | undefined][] => (isCompound(tag) ? Object.entries(tag) : []);

/** Returns the block names that a `.schematic` gives to its numeric ids. Other ids are those of Java Edition 1.12. */
export function idTableOf(root: Compound): Map<number, string> {
  const names = new Map<number, string>();
  let next = 0;
  for (const word of EDITIONS.get(root.Materials)?.split(/\s+/) ?? [])
    if (Number(word)) next = Number(word);
    else names.set(next++, word);
  // MCEdit's table is used only for blocks from mods, since it has names of its own for some vanilla ones.
  for (const [id, text] of entriesOf(root.BlockIDs)) {
    const name = isText(text) ? parseBlockState(text).name : '';
    if (name.includes(':')) names.set(Number(id), name);
  }
  for (const [text, id] of entriesOf(root.SchematicaMapping)) names.set(Number(id), parseBlockState(text).name);
  return names;
}
