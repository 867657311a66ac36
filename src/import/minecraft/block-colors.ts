// Model-labelled: one colour for each block, by the words of its name. None is taken from the game's textures.

/** Each dye has one colour for cloth and concrete, and another for terracotta. */
const DYES: Record<string, [plain: number, terracotta: number]> = {
  white: [0xe6e9ea, 0xd1b2a1],
  orange: [0xee7513, 0xa15325],
  magenta: [0xb840ae, 0x95586c],
  light_blue: [0x36a6d4, 0x716c89],
  yellow: [0xf6c026, 0xba8523],
  lime: [0x6cb41a, 0x677534],
  pink: [0xe988a8, 0xa14e4e],
  gray: [0x3e4347, 0x392a23],
  light_gray: [0x8b8b83, 0x876a61],
  cyan: [0x15858f, 0x565b5b],
  purple: [0x7428a8, 0x764656],
  blue: [0x33379a, 0x4a3b5b],
  brown: [0x6f4526, 0x4d3323],
  green: [0x526a1e, 0x4c532a],
  red: [0x9e2622, 0x8f3d2e],
  black: [0x17181c, 0x251610],
};

const DYED =
  /^(\w+?)_(wool|carpet|concrete|concrete_powder|terracotta|glazed_terracotta|stained_glass|stained_glass_pane|bed|banner|wall_banner|candle|shulker_box|poplar_leaves)(_slab|_stairs)?$/;

const WOODS: [name: string, planks: number, bark: number, leaves: number][] = [
  ['dark_oak', 0x4a3018, 0x3c2e1a, 0x356b22],
  ['pale_oak', 0xe3d9d6, 0x5a504c, 0x9aa394],
  ['oak', 0xa2834f, 0x6d5532, 0x48802a],
  ['spruce', 0x735531, 0x3b2611, 0x35573a],
  ['birch', 0xc4b27b, 0xd8d7d0, 0x5f8240],
  ['jungle', 0xa07351, 0x56441a, 0x3c8a20],
  ['acacia', 0xa85a32, 0x676157, 0x6a7d28],
  ['cherry', 0xe2b2ac, 0x38212c, 0xe8b0c6],
  ['mangrove', 0x763631, 0x544229, 0x4c7f26],
  ['poplar', 0xa39a8c, 0x4f4233, 0xd8a02c],
  ['crimson', 0x653146, 0x5d1a1e, 0x8c1e1e],
  ['warped', 0x2b6963, 0x3a3a4e, 0x17867e],
  ['bamboo', 0xc2ad50, 0x7f903a, 0x5d9020],
];

const ORES: Record<string, number> = {
  coal: 0x1e1e1e,
  iron: 0xd8af93,
  copper: 0xc8754e,
  gold: 0xf6d03d,
  redstone: 0xd01010,
  lapis: 0x1f47a8,
  diamond: 0x5de8e0,
  emerald: 0x20d060,
  quartz: 0xece6df,
};

/** The longest of these phrases in a name gives its colour. */
const PHRASES: [color: number, phrases: string][] = [
  [0x7e7e7e, 'stone dispenser dropper furnace stonecutter grindstone lodestone lever crafter'],
  [0x767676, 'cobblestone stone_brick stone_bricks'],
  [0x6c7860, 'mossy_cobblestone mossy_stone_brick mossy_stone_bricks'],
  [0x9e9e9e, 'smooth_stone repeater comparator'],
  [0x888889, 'andesite'],
  [0xbdbdbe, 'diorite'],
  [0x966755, 'granite'],
  [0x4d4d50, 'deepslate blast_furnace heavy_core'],
  [0x38383a, 'deepslate_tile deepslate_tiles'],
  [0x6c6d66, 'tuff tuff_brick tuff_bricks'],
  [0xdfe0dc, 'calcite'],
  [0x866b5c, 'dripstone'],
  [0xc9bb5a, 'sulfur sulfur_brick sulfur_bricks'],
  [0x9c4a42, 'cinnabar red_shrub'],
  [0x555555, 'bedrock observer smoker'],
  [0x837f7e, 'gravel'],
  [0xa0a6b3, 'clay'],
  [0x6a9c42, 'grass_block'],
  [0x866043, 'dirt'],
  [0x77553b, 'coarse_dirt'],
  [0x5c3f18, 'podzol'],
  [0x947a41, 'dirt_path'],
  [0x5f3c20, 'farmland'],
  [0x6f6265, 'mycelium'],
  [0x3c393d, 'mud'],
  [0x8c6a4f, 'packed_mud mud_brick mud_bricks'],
  [0x4a3b26, 'mangrove_roots'],
  [0x596e2d, 'moss'],
  [0x6b7269, 'pale_moss pale_hanging_moss'],
  [0xdbcfa3, 'sand'],
  [0xd8cb9b, 'sandstone'],
  [0xbb6420, 'red_sand red_sandstone'],
  [0x985e44, 'terracotta'],
  [0x976253, 'brick bricks'],
  [0x7c4536, 'flower_pot decorated_pot'],
  [0xf4fbfb, 'snow'],
  [0x91b7fd, 'ice'],
  [0x74a7fd, 'blue_ice'],
  [0x3a6ed8, 'water bubble_column'],
  [0xff7a1c, 'lava lava_cauldron'],
  [0xc8e4ea, 'glass'],
  [0x2c262e, 'tinted_glass'],
  [0xe4e9ea, 'cobweb tripwire barrier moving_piston'],
  [0xfff4dc, 'light end_rod'],
  [0x622727, 'netherrack'],
  [0x32181c, 'nether_brick nether_bricks'],
  [0x4e0c0e, 'red_nether_brick red_nether_bricks'],
  [0x7a0d0d, 'nether_wart weeping_vines'],
  [0x17867e, 'twisting_vines nether_sprouts'],
  [0x503d31, 'soul_sand soul_soil'],
  [0x4f4f54, 'basalt'],
  [0x2e282e, 'blackstone'],
  [0x4a3822, 'gilded_blackstone'],
  [0xb0501c, 'magma'],
  [0x5f433b, 'ancient_debris'],
  [0x150f22, 'obsidian dragon_egg end_portal end_gateway'],
  [0x5a20a8, 'crying_obsidian respawn_anchor'],
  [0x8a2be0, 'nether_portal'],
  [0xf8d890, 'glowstone lamp'],
  [0xf8a860, 'shroomlight'],
  [0xffcf78, 'torch lantern'],
  [0xff9a30, 'fire campfire'],
  [0x70dce6, 'soul_torch soul_wall_torch soul_lantern soul_fire soul_campfire'],
  [0x9ae68c, 'copper_torch copper_wall_torch copper_lantern'],
  [0xd0e6dc, 'sea_lantern'],
  [0xf8ecb8, 'ochre_froglight'],
  [0xd8f0d0, 'verdant_froglight'],
  [0xf0dcec, 'pearlescent_froglight'],
  [0x78e0d8, 'beacon conduit'],
  [0xe8cf9e, 'candle'],
  [0x6a4028, 'redstone_lamp'],
  [0xc01c0c, 'redstone'],
  [0xdb4430, 'tnt'],
  [0xdbde9e, 'end_stone end_stone_brick end_stone_bricks'],
  [0x5b7861, 'end_portal_frame'],
  [0xa97ea9, 'purpur'],
  [0x7c587c, 'chorus'],
  [0x8c618c, 'shulker_box'],
  [0xece6df, 'quartz quartz_bricks'],
  [0xe1ddc8, 'bone skeleton turtle_egg dried_ghast'],
  [0x63a097, 'prismarine'],
  [0x345c4c, 'dark_prismarine'],
  [0x8662bf, 'amethyst'],
  [0x0d222a, 'sculk'],
  [0xd0621c, 'resin resin_brick resin_bricks'],
  [0xd8d8d8, 'iron heavy_weighted'],
  [0x8c8e90, 'iron_bars rail tripwire_hook'],
  [0xa6886b, 'raw_iron'],
  [0x45454a, 'anvil cauldron hopper iron_chain netherite water_cauldron powder_snow_cauldron'],
  [0xf6d03d, 'gold bell light_weighted'],
  [0x62ede4, 'diamond'],
  [0x2acb58, 'emerald'],
  [0x1f438c, 'lapis'],
  [0x161616, 'coal wither_skeleton wither_rose'],
  [0xc06c50, 'copper lightning_rod'],
  [0x2a3c4a, 'spawner vault ender_chest'],
  [0xb5886c, 'command_block'],
  [0x594a5a, 'structure jigsaw test'],
  [0x9a7034, 'chest'],
  [0x7a5c38, 'barrel composter lectern loom crafting_table cartography_table ladder daylight_detector'],
  [0x755e3c, 'bookshelf'],
  [0xc4b27b, 'fletching_table scaffolding'],
  [0x3c3436, 'smithing_table'],
  [0x5c3c2a, 'note_block jukebox creaking_heart'],
  [0x6e2c34, 'enchanting_table'],
  [0x7a6650, 'brewing_stand'],
  [0x8a7c62, 'piston'],
  [0x7a9462, 'sticky_piston'],
  [0xe2b8a8, 'target'],
  [0xeedcd0, 'cake candle_cake'],
  [0x6fc05b, 'slime'],
  [0xf5a830, 'honey honeycomb'],
  [0xc09c50, 'bee_nest beehive'],
  [0xc3c04a, 'sponge'],
  [0xb8962a, 'hay wheat straw'],
  [0xc6761c, 'pumpkin'],
  [0xf0a030, 'jack_o_lantern'],
  [0x6f911e, 'melon'],
  [0x8a5a2a, 'cocoa'],
  [0x323b27, 'dried_kelp'],
  [0x8a4a38, 'sniffer_egg'],
  [0x957051, 'brown_mushroom shelf_mushroom'],
  [0xc82e2d, 'red_mushroom'],
  [0xcbc4b9, 'mushroom_stem'],
  [
    0x5b9438,
    'grass fern bush sapling propagule carrots potatoes beetroots crop pumpkin_stem melon_stem dripleaf torchflower_crop',
  ],
  [0x3f7428, 'vine vines leaves lily_pad kelp seagrass sweet_berry_bush'],
  [0x5a752e, 'azalea cactus sea_pickle'],
  [0x8fbc5c, 'sugar_cane'],
  [0x86a08c, 'glow_lichen'],
  [0x7a5a2e, 'dead_bush leaf_litter hanging_roots'],
  [0xbca468, 'dry_grass'],
  [0x8c8474, 'frogspawn closed_eyeblossom'],
  [0xf4d02c, 'dandelion sunflower wildflowers'],
  [0xc8281e, 'poppy red_tulip rose_bush'],
  [0xe8842a, 'orange_tulip torchflower open_eyeblossom'],
  [0xeef0ea, 'white_tulip oxeye_daisy azure_bluet lily_of_the_valley'],
  [0xe8a4cc, 'pink_tulip peony pink_petals spore_blossom cactus_flower'],
  [0xb478dc, 'allium lilac'],
  [0x38a8e0, 'blue_orchid'],
  [0x4a6ee0, 'cornflower'],
  [0x7c90c8, 'pitcher_plant'],
  [0x3157cf, 'tube_coral'],
  [0xcf5b9f, 'brain_coral'],
  [0xa51aa2, 'bubble_coral'],
  [0xa4232f, 'fire_coral'],
  [0xd8c742, 'horn_coral'],
  [0x4e7a3c, 'zombie'],
  [0x5cb04c, 'creeper'],
  [0xb4846c, 'player'],
  [0xe0a078, 'piglin'],
  [0x222026, 'dragon'],
];

const BY_LENGTH = PHRASES.flatMap(([color, phrases]) =>
  phrases.split(' ').map((phrase) => ({ phrase: `_${phrase}_`, color })),
).sort((a, b) => b.phrase.length - a.phrase.length);

const WEATHERING: [word: string, color: number][] = [
  ['exposed', 0xa17e68],
  ['weathered', 0x6c996e],
  ['oxidized', 0x52a385],
];

const mix = (a: number, b: number, share: number): number =>
  [16, 8, 0].reduce(
    (color, shift) => color | (Math.round(((a >> shift) & 255) * (1 - share) + ((b >> shift) & 255) * share) << shift),
    0,
  );

function dyedColor(name: string): number | undefined {
  const [, dye, material] = DYED.exec(name) ?? [];
  if (!Object.hasOwn(DYES, dye)) return undefined;
  return material === 'concrete_powder'
    ? mix(DYES[dye][0], 0xffffff, 0.12)
    : DYES[dye][Number(material === 'terracotta')];
}

function woodColor(words: string): number | undefined {
  const wood = WOODS.find(([name]) => words.includes(`_${name}_`));
  if (!wood || words.includes('_mangrove_roots_')) return undefined;
  const [, planks, bark, leaves] = wood;
  if (/_(leaves|sapling|propagule|nylium|wart|fungus|roots)_|^_bamboo_$/.test(words)) return leaves;
  return /_(log|wood|stem|hyphae|block)_/.test(words) && !words.includes('_stripped_') ? bark : planks;
}

function oreColor(words: string): number | undefined {
  const mineral = /_([a-z]+)_ore_$/.exec(words)?.[1] ?? '';
  if (!Object.hasOwn(ORES, mineral)) return undefined;
  return mix(
    words.includes('_deepslate_') ? 0x4d4d50 : words.includes('_nether_') ? 0x622727 : 0x7e7e7e,
    ORES[mineral],
    0.3,
  );
}

/** Returns the colour that a block's name suggests, if any of its words is known. */
export function namedColor(name: string): number | undefined {
  const words = `_${name}_`;
  if (/^_dead_.*_coral_/.test(words)) return 0x837c78;
  if (words.startsWith('_potted_')) return 0x7c4536;
  return (
    dyedColor(name) ??
    woodColor(words) ??
    oreColor(words) ??
    (words.includes('_lantern_') ? undefined : WEATHERING.find(([word]) => words.includes(`_${word}_`))?.[1]) ??
    BY_LENGTH.find(({ phrase }) => words.includes(phrase))?.color
  );
}

/** A muted colour that is always the same for one name, so that unknown blocks can be told apart. */
function hashedColor(name: string): number {
  let hash = 0;
  for (let index = 0; index < name.length; index++) hash = Math.imul(hash ^ name.charCodeAt(index), 0x01000193);
  return mix(0x8c8c8c, hash >>> 8, 0.35);
}

/** A block's light has the block's colour, so lamps and furnaces take a warm colour while they are lit. */
export function blockColor(name: string, isLit: boolean): number {
  if (isLit && /(redstone_lamp|copper_bulb)$/.test(name)) return 0xf8d890;
  const color = namedColor(name.slice(name.indexOf(':') + 1)) ?? hashedColor(name);
  return isLit && /furnace$|smoker$|^cave_vines/.test(name) ? mix(color, 0xff9a30, 0.5) : color;
}
