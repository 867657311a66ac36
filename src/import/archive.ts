import { Inflate, inflateSync, strFromU8 } from 'fflate';
import { checksum } from '../pack/block.js';
import { MAX_ZIP_ENTRY_BYTES, badInput, checkLimit, nameFile } from './limits.js';

/** Reads a file of an archive. If `length` is given, the caller needs only that many bytes from its start. */
export type ReadEntry = (length?: number) => Promise<Uint8Array>;

/** The files of a zip or a folder, by their paths with forward slashes. A file is read only when it is asked for. */
export type Archive = ReadonlyMap<string, ReadEntry>;

/** Reads files. Paths are relative to the input's folder, and have forward slashes. */
export interface ReadFile {
  (path: string): Promise<Uint8Array>;
  /** Lists a folder and the folders in it, or gives undefined if the path is no folder. Without it, only files are read. */
  openFolder?: (path: string) => Promise<Archive | undefined>;
}

/** Opens a path that may be a file or a folder. */
export const readFileOrFolder = async (readFile: ReadFile, path: string): Promise<Uint8Array | Archive> =>
  (await readFile.openFolder?.(path)) ?? readFile(path);

const [END_SIGNATURE, ZIP64_LOCATOR_SIGNATURE, ENTRY_SIGNATURE] = [0x06054b50, 0x07064b50, 0x02014b50];
const [STORED, DEFLATED] = [0, 8];

/** A zip ends with a record of 22 bytes, and a comment of up to 65,535. */
const MAX_END_BYTES = 22 + 0xffff;

/** Whether a file is a zip. A jar is one too. */
export const isZip = (bytes: Uint8Array): boolean =>
  ['PK\x03\x04', 'PK\x05\x06'].includes(strFromU8(bytes.subarray(0, 4), true));

interface ZipEntry {
  path: string;
  isEncrypted: boolean;
  method: number;
  crc: number;
  size: number;
  packedSize: number;
  /** Where its local header starts. */
  offset: number;
}

/** Lists a zip's files, but for hidden ones and those that macOS adds. Errors do not name the zip. */
export function openZip(bytes: Uint8Array): Archive {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const files = new Map<string, ReadEntry>();
  try {
    for (const entry of zipEntries(bytes, view))
      if (!/(^|\/)(\.|__MACOSX\/|$)/.test(entry.path))
        files.set(entry.path, async (length) => {
          try {
            return unpack(bytes, view, entry, length);
          } catch (error) {
            throw nameFile(error, entry.path);
          }
        });
  } catch {
    throw badInput('is a zip that is cut short or damaged');
  }
  return files;
}

/** Reads the central directory. fflate walks all of it for each file that it unpacks, and a jar has 20,000. */
function* zipEntries(bytes: Uint8Array, view: DataView): Generator<ZipEntry> {
  const u16 = (at: number): number => view.getUint16(at, true);
  const u32 = (at: number): number => view.getUint32(at, true);
  const u64 = (at: number): number => Number(view.getBigUint64(at, true));
  let end = bytes.length - 22;
  while (u32(end) !== END_SIGNATURE) if (bytes.length - --end > MAX_END_BYTES) throw new RangeError();
  const zip64 = end >= 20 && u32(end - 20) === ZIP64_LOCATOR_SIGNATURE ? u64(end - 12) : undefined;
  let [count, at] = zip64 === undefined ? [u16(end + 10), u32(end + 16)] : [u64(zip64 + 32), u64(zip64 + 48)];
  for (; count > 0; count--) {
    if (u32(at) !== ENTRY_SIGNATURE) throw new RangeError();
    const extras = at + 46 + u16(at + 28);
    const comment = extras + u16(at + 30);
    // Values that do not fit in 32 bits are in the extra field with id 1, in this order.
    let wide = extras;
    while (wide < comment && u16(wide) !== 1) wide += 4 + u16(wide + 2);
    const [size, packedSize, offset] = [24, 20, 42].map((field) =>
      u32(at + field) === 0xffffffff ? u64((wide += 8) - 4) : u32(at + field),
    );
    const path = strFromU8(bytes.subarray(at + 46, extras))
      .replaceAll('\\', '/')
      .replace(/^\.?\//, '');
    yield {
      path,
      isEncrypted: (u16(at + 8) & 1) === 1,
      method: u16(at + 10),
      crc: u32(at + 16),
      size,
      packedSize,
      offset,
    };
    at = comment + u16(at + 32);
  }
}

function unpack(bytes: Uint8Array, view: DataView, entry: ZipEntry, length = Infinity): Uint8Array {
  const { method, size, packedSize, offset } = entry;
  if (entry.isEncrypted) throw badInput('is locked with a password: unpack the zip first');
  if (method !== STORED && method !== DEFLATED) throw badInput('is not compressed with deflate: unpack the zip first');
  checkLimit(size, MAX_ZIP_ENTRY_BYTES, 'bytes for a file in a zip');
  try {
    const start = offset + 30 + view.getUint16(offset + 26, true) + view.getUint16(offset + 28, true);
    const packed = bytes.subarray(start, start + packedSize);
    if (length < size) return method === STORED ? packed : inflateStart(packed, length);
    const data = method === STORED ? packed : inflateSync(packed, { out: new Uint8Array(size) });
    if (checksum(data) !== entry.crc) throw new RangeError();
    return data;
  } catch {
    throw badInput('is damaged in its zip');
  }
}

function inflateStart(packed: Uint8Array, length: number): Uint8Array {
  const start = new Uint8Array(length);
  let filled = 0;
  const stream = new Inflate((piece) => {
    if (filled < length) start.set(piece.subarray(0, length - filled), filled);
    filled += piece.length;
  });
  for (let at = 0; filled < length && at < packed.length; at += length) stream.push(packed.subarray(at, at + length));
  return start;
}
