import {
  MAX_BLOCK_DATA_BYTES,
  MAX_NBT_BYTES,
  MAX_NBT_KEYS,
  MAX_NBT_WEIGHT,
  MAX_NESTING,
  badInput,
  checkLimit,
} from '../limits.js';

// The NBT libraries inflate a whole file, trust its lengths and recurse without end, so none can keep our limits.

/** Byte, int and long arrays are all left as their big-endian bytes. */
export type Tag = number | string | Uint8Array | Tag[] | Compound;

export interface Compound {
  [key: string]: Tag | undefined;
}

/** How many bytes an array may have as block data, given its key and what has been read of the compounds around it. */
export type BlockDataAllowance = (key: string, ancestors: readonly Compound[]) => number;

/** Gives the array that stands for these bytes of the data, once they have gone by. */
export type ArrayAt = (offset: number, length: number) => Uint8Array;

const [END, BYTE, SHORT, INT, LONG, FLOAT, DOUBLE, BYTE_ARRAY, STRING, LIST, COMPOUND, INT_ARRAY, LONG_ARRAY] =
  Array(13).keys();

/** Of a region of a litematic that is wrapped in a `Schematic` tag. */
const MAX_BLOCK_DATA_DEPTH = 3;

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

/** Ends a step that reaches past the bytes at hand. It is taken again when more have come. */
const OUT_OF_BYTES = new Error('out of bytes');

/** A list or compound that is being read. */
class Level {
  key = '';
  /** Undefined where its tags are skipped. */
  tags: Compound | Tag[] | undefined;
  /** Of a list's items. */
  itemType = END;
  /** How many items a list has yet to come, and -1 for a compound. */
  left = -1;
  /** The compounds from the root to this one, once an array has needed them. */
  ancestors: Compound[] | undefined;
}

/**
 * Parses Java Edition NBT as its pieces come, and holds it against the limits. It never looks into an array or keeps a
 * piece, so data of any length goes by in little memory.
 *
 * A step reads all that it needs before it changes anything.
 */
export class NbtParser {
  private readonly root: Compound = {};
  /** Used again and again: those up to `depth` are open. */
  private readonly levels: Level[] = [];
  private depth = -1;
  private started = false;
  private readonly keys = new Set<string>();
  private weight = 0;
  private blockDataBytes = 0;
  private readonly blockData: { key: string; ancestors: Compound[]; length: number }[] = [];
  /** The bytes at hand, where they start in the data, and how far they have been read. That may be past their end. */
  private bytes: Uint8Array = new Uint8Array(0);
  private view: DataView = new DataView(this.bytes.buffer);
  private start = 0;
  private offset = 0;
  /** An array that is going by. It ends at `offset`. */
  private passing: { key: string; length: number } | undefined;

  constructor(
    private readonly allowance: BlockDataAllowance,
    private readonly arrayAt: ArrayAt,
  ) {}

  /** Whether the root has ended. */
  get done(): boolean {
    return this.started && this.depth < 0;
  }

  push(piece: Uint8Array): void {
    this.append(piece);
    let stepStart = this.offset;
    try {
      for (; !this.done && this.offset <= this.bytes.length; stepStart = this.offset) this.step();
    } catch (error) {
      if (error !== OUT_OF_BYTES) throw error;
      this.offset = stepStart;
    }
  }

  /** The root, once every piece has come. */
  finish(): Compound {
    if (!this.done) throw badInput('is cut short: its NBT data ends early');
    // A size may have come after its block data.
    for (const { key, ancestors, length } of this.blockData)
      if (length > this.allowance(key, ancestors)) this.blockDataBytes -= length;
    this.checkLength(this.offset);
    return this.root;
  }

  private append(piece: Uint8Array): void {
    const used = Math.min(this.offset, this.bytes.length);
    const rest = this.bytes.subarray(used);
    this.bytes = piece;
    if (rest.length > 0) {
      this.bytes = new Uint8Array(rest.length + piece.length);
      this.bytes.set(rest);
      this.bytes.set(piece, rest.length);
    }
    this.view = new DataView(this.bytes.buffer, this.bytes.byteOffset, this.bytes.length);
    this.start += used;
    this.offset -= used;
  }

  private step(): void {
    if (!this.started) return this.openRoot();
    if (this.passing) return this.keepArray(this.passing.key, this.passing.length);
    const level = this.levels[this.depth];
    if (level.left === 0) return this.close();
    if (level.left > 0) {
      if (level.tags) this.tag(level.itemType, '');
      else this.skip(level.itemType);
      level.left--;
      return;
    }
    const type = this.byte();
    if (type === END) return this.close();
    if (!level.tags) {
      this.advance(this.payloadLength(STRING));
      return this.skip(type);
    }
    const key = this.text();
    if (UNUSED_KEYS.has(key)) this.skip(type);
    else this.tag(type, key);
    this.weigh(3);
    checkLimit(this.keys.add(key).size, MAX_NBT_KEYS, 'different names of NBT tags');
  }

  private openRoot(): void {
    if (this.byte() !== COMPOUND) throw badInput('is a gzip file, but not a Minecraft build');
    this.text();
    this.started = true;
    this.weigh(3);
    this.open('', this.root, END, -1);
  }

  private open(key: string, tags: Level['tags'], itemType: number, left: number): void {
    const level = (this.levels[++this.depth] ??= new Level());
    level.key = key;
    level.tags = tags;
    level.itemType = itemType;
    level.left = left;
    level.ancestors = undefined;
  }

  private close(): void {
    const { key, tags } = this.levels[this.depth--];
    // Growing leaves spare room, which is most of a three-number position.
    if (Array.isArray(tags)) this.keep(key, tags.slice());
  }

  private keep(key: string, tag: Tag): void {
    const { tags } = this.levels[this.depth];
    if (Array.isArray(tags)) tags.push(tag);
    else if (tags) tags[key] = tag;
  }

  private tag(type: number, key: string): void {
    checkLimit(this.depth + 1, MAX_NESTING, 'levels of nested NBT tags');
    if (type === LIST) {
      const [itemType, length] = [this.byte(), this.length()];
      this.weigh(4 + length);
      this.open(key, [], itemType, length);
    } else if (type === COMPOUND) {
      const compound: Compound = {};
      this.weigh(3);
      this.keep(key, compound);
      this.open(key, compound, END, -1);
    } else if (type === STRING) {
      this.keep(key, this.text());
      this.weigh(4);
    } else if (type >= BYTE && type <= DOUBLE) this.keep(key, this.number(type));
    else this.passArray(key, this.payloadLength(type));
  }

  private skip(type: number): void {
    checkLimit(this.depth + 1, MAX_NESTING, 'levels of nested NBT tags');
    if (type === LIST) {
      const itemType = this.byte();
      const length = this.length();
      if (itemType >= BYTE && itemType <= DOUBLE) this.pass(length * this.payloadLength(itemType));
      else this.open('', undefined, itemType, length);
    } else if (type !== COMPOUND) this.pass(this.payloadLength(type));
    // An empty one is a single byte, so a list can hold tens of millions.
    else if (this.byte() !== END) {
      this.offset--;
      this.open('', undefined, END, -1);
    }
  }

  private passArray(key: string, length: number): void {
    this.weigh(16);
    const ancestors = this.ancestors();
    if (ancestors && length > 0 && length <= this.allowance(key, ancestors)) {
      checkLimit((this.blockDataBytes += length), MAX_BLOCK_DATA_BYTES, 'decompressed bytes of block data');
      this.blockData.push({ key, ancestors, length });
    }
    this.pass(length);
    this.passing = { key, length };
  }

  private keepArray(key: string, length: number): void {
    this.passing = undefined;
    this.keep(key, this.arrayAt(this.start + this.offset - length, length));
  }

  /** The open compounds, from the root on. Undefined where no format has block data: in a list, or deep down. */
  private ancestors(): Compound[] | undefined {
    if (this.depth > MAX_BLOCK_DATA_DEPTH) return undefined;
    const open = this.levels.slice(0, this.depth + 1);
    if (open.some(({ left }) => left >= 0)) return undefined;
    return (open[this.depth].ancestors ??= open.map(({ tags }) => tags as Compound));
  }

  /** Weights follow the memory that a kept tag takes. */
  private weigh(weight: number): void {
    checkLimit((this.weight += weight), MAX_NBT_WEIGHT, 'units of NBT tags (about a million structure blocks)');
  }

  private checkLength(end: number): void {
    checkLimit(this.start + end - this.blockDataBytes, MAX_NBT_BYTES, 'decompressed bytes besides block data');
  }

  /** Moves past bytes that are not read, and need not have come yet. */
  private pass(length: number): void {
    this.checkLength((this.offset += length));
  }

  /** Moves past bytes to be read, and gives where they start. */
  private advance(length: number): number {
    this.pass(length);
    if (this.offset > this.bytes.length) throw OUT_OF_BYTES;
    return this.offset - length;
  }

  private byte(): number {
    return this.bytes[this.advance(1)];
  }

  private length(): number {
    const length = this.view.getInt32(this.advance(4));
    if (length < 0) throw badInput('is damaged: an NBT tag has a negative length');
    return length;
  }

  private text(): string {
    return decoder.decode(this.bytes.subarray(this.advance(this.payloadLength(STRING)), this.offset));
  }

  private number(type: number): number {
    const at = this.advance(this.payloadLength(type));
    if (type === BYTE) return this.view.getInt8(at);
    if (type === SHORT) return this.view.getInt16(at);
    if (type === INT) return this.view.getInt32(at);
    if (type === LONG) return Number(this.view.getBigInt64(at));
    return type === FLOAT ? this.view.getFloat32(at) : this.view.getFloat64(at);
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
}

/** Whether data is bare NBT, and not gzip. */
export const isBareNbt = (bytes: Uint8Array): boolean => bytes[0] === COMPOUND;
