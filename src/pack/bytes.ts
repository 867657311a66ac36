import { VoxleafError } from '../voxels/errors.js';

/** Makes the error for stored bytes that break the format. `inFile` puts the file's name in front. */
export const damaged = (what: string): VoxleafError => new VoxleafError('pack', `is damaged: ${what}`);

/** Runs `read`, and names the file in any complaint about its bytes. */
export function inFile<Result>(name: string, read: () => Result): Result {
  try {
    return read();
  } catch (error) {
    if (!(error instanceof VoxleafError)) throw error;
    const complaint = error.message.startsWith('is ') ? error.message : `is unusable: ${error.message}`;
    throw new VoxleafError(error.code, `${name} ${complaint}`);
  }
}

/** Appends little-endian numbers to a buffer that grows. */
export class ByteWriter {
  length = 0;
  private buffer = new Uint8Array(1024);

  /** Writes a number from 0 to 2³¹ − 1, seven bits to a byte, low bits first. */
  varint(value: number): void {
    if (this.length + 5 > this.buffer.length) this.reserve(5);
    const { buffer } = this;
    let at = this.length;
    for (; value > 127; value >>>= 7) buffer[at++] = value | 128;
    buffer[at++] = value;
    this.length = at;
  }

  /** Writes 0, −1, 1, −2, ... as the varints 0, 1, 2, 3, ... */
  signed(value: number): void {
    this.varint((value << 1) ^ (value >> 31));
  }

  uint32(value: number): void {
    this.raw([value, value >>> 8, value >>> 16, value >>> 24]);
  }

  raw(bytes: ArrayLike<number>): void {
    this.reserve(bytes.length);
    this.buffer.set(bytes, this.length);
    this.length += bytes.length;
  }

  /** Writes the length of the bytes, and then the bytes. */
  section(bytes: Uint8Array): void {
    this.varint(bytes.length);
    this.raw(bytes);
  }

  json(value: unknown): void {
    this.section(new TextEncoder().encode(JSON.stringify(value)));
  }

  finish(): Uint8Array<ArrayBuffer> {
    return this.buffer.slice(0, this.length);
  }

  private reserve(extra: number): void {
    if (this.length + extra <= this.buffer.length) return;
    const grown = new Uint8Array(Math.max(2 * this.buffer.length, this.length + extra));
    grown.set(this.buffer);
    this.buffer = grown;
  }
}

/** Reads what `ByteWriter` wrote, and throws instead of reading past the end. */
export class ByteReader {
  position = 0;
  private readonly bytes: Uint8Array;

  constructor(bytes: Uint8Array) {
    this.bytes = bytes;
  }

  get isAtEnd(): boolean {
    return this.position >= this.bytes.length;
  }

  get remaining(): number {
    return this.bytes.length - this.position;
  }

  varint(): number {
    const { bytes } = this;
    let value = 0;
    for (let shift = 0; this.position < bytes.length; shift += 7) {
      const byte = bytes[this.position++];
      if (shift === 28 && byte > 7) break;
      value |= (byte & 127) << shift;
      if (byte < 128) return value;
    }
    throw damaged('a number is cut short or too large');
  }

  signed(): number {
    const value = this.varint();
    return (value >>> 1) ^ -(value & 1);
  }

  /** Reads the number of items in a list. Each takes at least a byte, so the result is safe to allocate by. */
  count(): number {
    const count = this.varint();
    if (count > this.remaining) throw damaged('a list is cut short');
    return count;
  }

  uint32(): number {
    const [a, b, c, d] = this.raw(4);
    return (a | (b << 8) | (c << 16) | (d << 24)) >>> 0;
  }

  raw(length: number): Uint8Array {
    if (length > this.remaining) throw damaged('it is cut short');
    return this.bytes.subarray(this.position, (this.position += length));
  }

  section(): Uint8Array {
    return this.raw(this.varint());
  }

  json(): unknown {
    const text = new TextDecoder().decode(this.section());
    try {
      return JSON.parse(text);
    } catch {
      throw damaged('its description is not JSON');
    }
  }
}
