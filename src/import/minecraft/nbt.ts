import { VoxleafError } from '../../voxels/errors.js';
import {
  MAX_BLOCK_DATA_BYTES,
  MAX_NBT_BYTES,
  MAX_NBT_KEYS,
  MAX_NBT_WEIGHT,
  MAX_NESTING,
  badInput,
  checkLimit,
} from '../limits.js';
import { inflateAll, inflatePieces, inflateStart } from './inflate.js';

// The NBT libraries inflate a whole file, trust its lengths and recurse without end, so none can keep our limits.

/** Byte, int and long arrays are all left as their big-endian bytes. */
export type Tag = number | string | Uint8Array | Tag[] | Compound;

export interface Compound {
  [key: string]: Tag | undefined;
}

/** How many bytes an array may have as block data, given its key and what has been read of the compounds around it. */
export type BlockDataAllowance = (key: string, ancestors: readonly Compound[]) => number;

const [END, BYTE, SHORT, INT, LONG, FLOAT, DOUBLE, BYTE_ARRAY, STRING, LIST, COMPOUND, INT_ARRAY, LONG_ARRAY] =
  Array(13).keys();

const NUMBER_BYTES = [1, 2, 4, 8, 4, 8];

/** These can hold millions of tags, and none of them is a block. */
const UNUSED_KEYS = new Set([
  'Entities',
  'entities',
  'BlockEntities',
  'TileEntities',
  'TileTicks',
  'PendingBlockTicks',
  'PendingFluidTicks',
  'nbt',
  '__proto__',
]);

const decoder = new TextDecoder();

class OutOfBytes extends VoxleafError {
  constructor() {
    super('input', 'is cut short: its NBT data ends early');
  }
}

class Parser {
  private readonly bytes: Uint8Array;
  private readonly view: DataView;
  private readonly allowance: BlockDataAllowance;
  private readonly ancestors: Compound[] = [];
  private readonly keys = new Set<string>();
  private offset = 0;
  private blockDataBytes = 0;
  private weight = 0;

  constructor(bytes: Uint8Array, allowance: BlockDataAllowance) {
    this.bytes = bytes;
    this.view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
    this.allowance = allowance;
  }

  root(): Compound {
    if (this.byte() !== COMPOUND) throw badInput('is a gzip file, but not a Minecraft build');
    this.text();
    return this.compound(0);
  }

  private advance(length: number): number {
    const end = this.offset + length;
    checkLimit(end - this.blockDataBytes, MAX_NBT_BYTES, 'decompressed bytes besides block data');
    if (end > this.bytes.length) throw new OutOfBytes();
    this.offset = end;
    return end - length;
  }

  /** Weights follow the memory that a kept tag takes. */
  private weigh(weight: number): void {
    checkLimit((this.weight += weight), MAX_NBT_WEIGHT, 'units of NBT tags (about a million structure blocks)');
  }

  private byte(): number {
    return this.bytes[this.advance(1)];
  }

  private length(): number {
    const length = this.view.getInt32(this.advance(4));
    if (length < 0) throw badInput('is damaged: an NBT tag has a negative length');
    return length;
  }

  private take(length: number): Uint8Array {
    return this.bytes.subarray(this.advance(length), this.offset);
  }

  private text(): string {
    return decoder.decode(this.take(this.view.getUint16(this.advance(2))));
  }

  private array(length: number, key: string): Uint8Array {
    this.weigh(16);
    if (length <= this.allowance(key, this.ancestors))
      checkLimit((this.blockDataBytes += length), MAX_BLOCK_DATA_BYTES, 'decompressed bytes of block data');
    return this.take(length);
  }

  private list(depth: number): Tag[] {
    const [type, length] = [this.byte(), this.length()];
    this.weigh(4 + length);
    const items: Tag[] = [];
    while (items.length < length) items.push(this.tag(type, '', depth + 1));
    // Growing leaves spare room, which is most of a three-number position.
    return items.slice();
  }

  private compound(depth: number): Compound {
    const compound: Compound = {};
    this.weigh(3);
    this.ancestors.push(compound);
    for (let type = this.byte(); type !== END; type = this.byte()) {
      const key = this.text();
      this.weigh(3);
      checkLimit(this.keys.add(key).size, MAX_NBT_KEYS, 'different names of NBT tags');
      if (UNUSED_KEYS.has(key)) this.skip(type, depth + 1);
      else compound[key] = this.tag(type, key, depth + 1);
    }
    this.ancestors.pop();
    return compound;
  }

  private tag(type: number, key: string, depth: number): Tag {
    checkLimit(depth, MAX_NESTING, 'levels of nested NBT tags');
    switch (type) {
      case BYTE:
        return this.view.getInt8(this.advance(1));
      case SHORT:
        return this.view.getInt16(this.advance(2));
      case INT:
        return this.view.getInt32(this.advance(4));
      case LONG:
        return Number(this.view.getBigInt64(this.advance(8)));
      case FLOAT:
        return this.view.getFloat32(this.advance(4));
      case DOUBLE:
        return this.view.getFloat64(this.advance(8));
      case STRING:
        this.weigh(4);
        return this.text();
      case LIST:
        return this.list(depth);
      case COMPOUND:
        return this.compound(depth);
      default:
        return this.array(this.payloadLength(type), key);
    }
  }

  /** Of a tag that holds no other tags. Reads past its length prefix, if it has one. */
  private payloadLength(type: number): number {
    if (type >= BYTE && type <= DOUBLE) return NUMBER_BYTES[type - BYTE];
    if (type === STRING) return this.view.getUint16(this.advance(2));
    if (type === BYTE_ARRAY) return this.length();
    if (type === INT_ARRAY) return 4 * this.length();
    if (type === LONG_ARRAY) return 8 * this.length();
    throw badInput(`is damaged, or is not from Minecraft Java Edition: it has an NBT tag of type ${type}`);
  }

  private skip(type: number, depth: number): void {
    checkLimit(depth, MAX_NESTING, 'levels of nested NBT tags');
    if (type === LIST) {
      const itemType = this.byte();
      for (let left = this.length(); left > 0; left--) this.skip(itemType, depth + 1);
    } else if (type === COMPOUND) {
      for (let inner = this.byte(); inner !== END; inner = this.byte()) {
        this.advance(this.payloadLength(STRING));
        this.skip(inner, depth + 1);
      }
    } else this.advance(this.payloadLength(type));
  }
}

/** Reads Java Edition NBT, gzipped or not. */
export async function readNbt(bytes: Uint8Array, allowance: BlockDataAllowance): Promise<Compound> {
  const parse = (data: Uint8Array): Compound => new Parser(data, allowance).root();
  if (bytes[0] === COMPOUND) return parse(bytes);
  const start = await inflateStart(bytes, MAX_NBT_BYTES);
  try {
    return parse(start);
  } catch (error) {
    if (!(error instanceof OutOfBytes) || start.length <= MAX_NBT_BYTES) throw error;
  }
  // The start has shown that what runs on is block data. It is measured before any more of it is kept.
  const length = await inflatePieces(bytes, MAX_BLOCK_DATA_BYTES + MAX_NBT_BYTES);
  checkLimit(length - MAX_NBT_BYTES, MAX_BLOCK_DATA_BYTES, 'decompressed bytes of block data');
  return parse(await inflateAll(bytes, length));
}
