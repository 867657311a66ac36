import { MAX_NBT_BYTES } from '../limits.js';
import { EmptyArrays } from './empty-arrays.js';
import { inflate } from './inflate.js';
import { type BlockDataAllowance, type Compound, NbtParser, isBareNbt } from './nbt.js';

export interface OpenNbt {
  /** Its arrays have their lengths, but not their contents until `loadArrays` has resolved. */
  root: Compound;
  loadArrays: () => Promise<void>;
}

/**
 * Reads the tags of Java Edition NBT, compressed or not. Tags come in any order, so a size that is past the limits may
 * follow a gigabyte of blocks. Long data is therefore inflated twice: for its tags, and once those pass, for its arrays.
 */
export async function openNbt(bytes: Uint8Array, allowance: BlockDataAllowance): Promise<OpenNbt> {
  if (isBareNbt(bytes)) {
    const parser = new NbtParser(allowance, (offset, length) => bytes.subarray(offset, offset + length));
    parser.push(bytes);
    return { root: parser.finish(), loadArrays: async () => {} };
  }
  const arrays = new EmptyArrays();
  const parser = new NbtParser(allowance, (offset, length) => arrays.add(offset, length));
  const pieces = await parseCompressed(bytes, parser);
  return { root: parser.finish(), loadArrays: () => arrays.fill(pieces ?? inflate(bytes)) };
}

/** Short data is parsed after its checksum has passed, and its pieces are returned. Long data is parsed as it comes. */
async function parseCompressed(bytes: Uint8Array, parser: NbtParser): Promise<Uint8Array[] | undefined> {
  const held: Uint8Array[] = [];
  let length = 0;
  let afterRoot = 0;
  for await (const piece of inflate(bytes)) {
    held.push(piece);
    if ((length += piece.length) <= MAX_NBT_BYTES) continue;
    for (const next of held.splice(0))
      if (parser.done) afterRoot += next.length;
      else parser.push(next);
    // Inflating goes on after the root to verify the checksum, but not through endless padding.
    if (afterRoot > MAX_NBT_BYTES) break;
  }
  for (const piece of held) if (!parser.done) parser.push(piece);
  return length <= MAX_NBT_BYTES ? held : undefined;
}
