import { ByteReader, ByteWriter, damaged } from './bytes.js';

/** The name of the attachment that holds the tiles which a bake took from resource packs. */
export const BLOCK_TEXTURES = 'block-textures';

/** A material's tile numbers from this one on count those tiles. Lower ones are the level file's. */
export const FIRST_BLOCK_TILE = 2 ** 16;

export interface TileAnimation {
  /** The tile that materials name. */
  tile: number;
  /** The tiles that are shown in its place, in turn. */
  frames: number[];
  /** The milliseconds for which each is shown. */
  frameTime: number;
}

export interface BlockTextures {
  /** The edge of every tile, in pixels. */
  tileSize: number;
  animations: TileAnimation[];
  /** The RGBA bytes of each tile, from its top row down. */
  tiles: Uint8Array[];
}

export function encodeBlockTextures({ tileSize, animations, tiles }: BlockTextures): Uint8Array {
  const writer = new ByteWriter();
  writer.json({ tileSize, animations });
  for (const tile of tiles) writer.raw(tile);
  return writer.finish();
}

export function decodeBlockTextures(bytes: Uint8Array): BlockTextures {
  const reader = new ByteReader(bytes);
  const { tileSize, animations } = reader.json() as BlockTextures;
  const tileBytes = 4 * tileSize ** 2;
  if (!(tileSize >= 1) || reader.remaining % tileBytes !== 0) throw damaged('its block textures are incomplete');
  return {
    tileSize,
    animations,
    tiles: Array.from({ length: reader.remaining / tileBytes }, () => reader.raw(tileBytes)),
  };
}
