import {
  MAX_BLOCK_DATA_BYTES,
  MAX_NBT_BYTES,
  MAX_NBT_KEYS,
  MAX_NBT_WEIGHT,
  MAX_NESTING,
  badInput,
  checkLimit,
} from '../limits.js';

// The NBT libraries inflate a whole file, trust its lengths and recurse without a limit, so none can enforce our limits.

/** Byte, int and long arrays are all left as their bytes. */
export type Tag = number | string | Uint8Array | Tag[] | Compound;

export interface Compound {
  [key: string]: Tag | undefined;
}

/** Returns how many bytes an array may have as block data, given its key and the compounds around it so far. */
export type BlockDataAllowance = (key: string, ancestors: readonly Compound[]) => number;

/** Returns the array to store for a range of the decompressed data. The parser itself never copies an array. */
export type ArrayAt = (offset: number, length: number) => Uint8Array;

const [END, BYTE, SHORT, INT, LONG, FLOAT, DOUBLE, BYTE_ARRAY, STRING, LIST, COMPOUND, INT_ARRAY, LONG_ARRAY] =
  Array(13).keys();

/** The deepest block data is in a region of a litematic that is wrapped in a `Schematic` tag. */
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
  'block_entities',
  'block_ticks',
  'fluid_ticks',
  'structures',
  'Structures',
  'Heightmaps',
  'PostProcessing',
  'nbt',
  '__proto__',
]);

/** The keys of these compounds are names of regions or blocks, which can be any text. */
const NAME_MAPS = new Set(['Regions', 'Palette', 'SchematicaMapping']);

/**
 * Java's modified UTF-8 writes an emoji as two surrogates of three bytes each, and U+0000 as two bytes. `TextDecoder`
 * turns both into U+FFFD, so that different names would collide. This also reads standard UTF-8, which some tools write.
 */
function decodeText(bytes: Uint8Array, start: number, end: number): string {
  const codes: number[] = [];
  for (let at = start; at < end;) {
    let code = bytes[at++];
    let following = code < 0xc0 ? 0 : code < 0xe0 ? 1 : code < 0xf0 ? 2 : 3;
    if (following > 0) code &= 0x3f >> following;
    for (; following > 0 && at < end; following--) code = (code << 6) | (bytes[at++] & 0x3f);
    codes.push(Math.min(code, 0x10ffff));
  }
  return String.fromCodePoint(...codes);
}

/** Thrown by a step that needs more bytes than have arrived. The step runs again after the next piece. */
const OUT_OF_BYTES = new Error('out of bytes');

/** A list or compound that is being read. */
class Container {
  key = '';
  /** This is undefined if its tags are being skipped. */
  tags: Compound | Tag[] | undefined;
  isNameMap = false;
  itemType = END;
  /** How many of a list's items are still to be read, or -1 for a compound. */
  left = -1;
  /** Caches the compounds from the root to this one. */
  ancestors: Compound[] | undefined;
}

/**
 * A streaming parser of NBT that enforces the limits. It skips the contents of arrays and keeps no piece,
 * so data of any length takes little memory.
 *
 * A step reads all the bytes that it needs before it changes any state, so that it can be run again.
 */
export class NbtParser {
  private readonly root: Compound = {};
  /** A stack whose entries are reused. Those up to `depth` are open. */
  private readonly containers: Container[] = [];
  private depth = -1;
  private started = false;
  private readonly keys = new Set<string>();
  private weight = 0;
  private blockDataBytes = 0;
  private readonly blockData: { key: string; ancestors: Compound[]; length: number }[] = [];
  /** The current piece. It begins at `start` in the data, and `offset` is the read position, which may be past its end. */
  private bytes: Uint8Array = new Uint8Array(0);
  private view: DataView = new DataView(this.bytes.buffer);
  private start = 0;
  private offset = 0;
  /** An array that is being skipped, and that ends at `offset`. */
  private passing: { key: string; length: number } | undefined;

  constructor(
    private readonly allowance: BlockDataAllowance,
    private readonly arrayAt: ArrayAt,
    /** Bedrock Edition's NBT is little-endian. */
    private readonly isLittleEndian = false,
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

  /** Returns the root. Call it after the last piece. */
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
    const container = this.containers[this.depth];
    if (container.left === 0) return this.close();
    if (container.left > 0) {
      if (container.tags) this.tag(container.itemType, '');
      else this.skip(container.itemType);
      container.left--;
      return;
    }
    const type = this.byte();
    if (type === END) return this.close();
    if (!container.tags) {
      this.advance(this.payloadLength(STRING));
      return this.skip(type);
    }
    const key = this.text();
    if (!container.isNameMap && UNUSED_KEYS.has(key)) this.skip(type);
    else this.tag(type, key);
    this.weigh(3);
    checkLimit(this.keys.add(key).size, MAX_NBT_KEYS, 'different names of NBT tags');
  }

  private openRoot(): void {
    if (this.byte() !== COMPOUND) throw badInput('is a compressed file, but not a Minecraft build');
    this.text();
    this.started = true;
    this.weigh(3);
    this.open('', this.root, END, -1);
  }

  private open(key: string, tags: Container['tags'], itemType: number, left: number, isNameMap = false): void {
    const container = (this.containers[++this.depth] ??= new Container());
    container.key = key;
    container.tags = tags;
    container.isNameMap = isNameMap;
    container.itemType = itemType;
    container.left = left;
    container.ancestors = undefined;
  }

  private close(): void {
    const { key, tags } = this.containers[this.depth--];
    // An array that has grown has spare capacity, which the copy drops. A structure has a million short lists.
    if (Array.isArray(tags)) this.keep(key, tags.slice());
  }

  private keep(key: string, tag: Tag): void {
    const { tags } = this.containers[this.depth];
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
      const isNameMap = NAME_MAPS.has(key) && !this.containers[this.depth].isNameMap;
      const compound: Compound = isNameMap ? Object.create(null) : {};
      this.weigh(3);
      this.keep(key, compound);
      this.open(key, compound, END, -1, isNameMap);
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
    // An empty compound is a single byte, so a list can hold tens of millions. They are skipped without being opened.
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

  /** Returns the open compounds from the root on, or undefined where no format has block data: in a list, or too deep. */
  private ancestors(): Compound[] | undefined {
    if (this.depth > MAX_BLOCK_DATA_DEPTH) return undefined;
    const open = this.containers.slice(0, this.depth + 1);
    if (open.some(({ left }) => left >= 0)) return undefined;
    return (open[this.depth].ancestors ??= open.map(({ tags }) => tags as Compound));
  }

  /** A tag's weight is roughly proportional to the memory that it takes. */
  private weigh(weight: number): void {
    checkLimit((this.weight += weight), MAX_NBT_WEIGHT, 'units of NBT tags (about a million structure blocks)');
  }

  private checkLength(end: number): void {
    checkLimit(this.start + end - this.blockDataBytes, MAX_NBT_BYTES, 'decompressed bytes besides block data');
  }

  /** Skips bytes, which need not have arrived yet. */
  private pass(length: number): void {
    this.checkLength((this.offset += length));
  }

  /** Consumes bytes that the caller will read, and returns where they start. */
  private advance(length: number): number {
    this.pass(length);
    if (this.offset > this.bytes.length) throw OUT_OF_BYTES;
    return this.offset - length;
  }

  private byte(): number {
    return this.bytes[this.advance(1)];
  }

  private length(): number {
    const length = this.view.getInt32(this.advance(4), this.isLittleEndian);
    if (length < 0) throw badInput('is damaged: an NBT tag has a negative length');
    return length;
  }

  private text(): string {
    return decodeText(this.bytes, this.advance(this.payloadLength(STRING)), this.offset);
  }

  private number(type: number): number {
    const at = this.advance(this.payloadLength(type));
    if (type === BYTE) return this.view.getInt8(at);
    if (type === SHORT) return this.view.getInt16(at, this.isLittleEndian);
    if (type === INT) return this.view.getInt32(at, this.isLittleEndian);
    if (type === LONG) return Number(this.view.getBigInt64(at, this.isLittleEndian));
    return type === FLOAT
      ? this.view.getFloat32(at, this.isLittleEndian)
      : this.view.getFloat64(at, this.isLittleEndian);
  }

  /** Returns the bytes in a tag that holds no other tags, and consumes its length prefix if it has one. */
  private payloadLength(type: number): number {
    if (type >= BYTE && type <= DOUBLE) return NUMBER_BYTES[type - BYTE];
    if (type === STRING) return this.view.getUint16(this.advance(2), this.isLittleEndian);
    if (type === BYTE_ARRAY) return this.length();
    if (type === INT_ARRAY) return 4 * this.length();
    if (type === LONG_ARRAY) return 8 * this.length();
    throw badInput(`is damaged: it has an NBT tag of type ${type}`);
  }
}

/** Whether data is NBT that is not compressed. */
export const isBareNbt = (bytes: Uint8Array): boolean => bytes[0] === COMPOUND;

/** Bedrock's NBT is little-endian. Its root has no name, and the length of the first key has its low byte first. */
export const isBedrockNbt = (bytes: Uint8Array): boolean =>
  isBareNbt(bytes) && bytes[1] === 0 && bytes[2] === 0 && bytes[3] > 0 && bytes[4] > 0 && bytes[5] === 0;
