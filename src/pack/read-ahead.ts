import { byteCache } from './byte-cache.js';
import type { ByteSource } from './byte-source.js';

const PAGE_BYTES = 32 * 1024;
/** A smaller file is not read ahead, because a few pages would be most of it. */
const MIN_FILE_BYTES = 16 * PAGE_BYTES;
const KEPT_BYTES = 4 * 2 ** 20;

/**
 * Reads a large remote file by whole pages, and keeps them. Each request costs the main thread about a millisecond,
 * and the blocks beside one that is wanted are mostly wanted next.
 */
export function readAhead(source: ByteSource, size: number): Pick<ByteSource, 'read'> {
  if (!source.isRemote || size < MIN_FILE_BYTES) return source;
  const pages = byteCache<Uint8Array>(KEPT_BYTES);
  const read: ByteSource['read'] = async (offset, length, options) => {
    const start = offset - (offset % PAGE_BYTES);
    const bytes = new Uint8Array(Math.min(size, PAGE_BYTES * Math.ceil((offset + length) / PAGE_BYTES)) - start);
    for (let at = 0; at < bytes.length; at += PAGE_BYTES) {
      const page = options.fresh ? undefined : pages.get(start + at);
      if (page) {
        bytes.set(page, at);
        continue;
      }
      bytes.set((await source.read(start + at, bytes.length - at, options)).subarray(0, bytes.length - at), at);
      for (; at < bytes.length; at += PAGE_BYTES) pages.set(start + at, bytes.slice(at, at + PAGE_BYTES));
    }
    return bytes.subarray(offset - start);
  };
  return { read };
}
