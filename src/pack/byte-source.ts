import { VoxleafError } from '../voxels/errors.js';

export interface ReadOptions {
  signal: AbortSignal;
  /** Bypasses any copy in memory, because the bytes that came before were wrong. */
  fresh?: boolean;
  /** Called with the number of bytes of the reply that have arrived, and its length. */
  onBytes?: (loaded: number, total: number) => void;
}

/** Reads ranges of a pack's bytes from memory, a file or a server. */
export interface ByteSource {
  /** Error messages call the file by this name. */
  readonly name: string;
  /** The length of the file, once it is known. */
  readonly size?: number;
  /** Whether reading again may give other bytes. */
  readonly isRemote: boolean;
  /** Returns fewer bytes if the file ends first. */
  read(offset: number, length: number, options: ReadOptions): Promise<Uint8Array>;
  /** Call this once frames are running. Before that a player is waiting for every byte, so nothing extra is fetched. */
  startReadingAhead?(fileLength: number): void;
}

export const memorySource = (bytes: Uint8Array): ByteSource => ({
  name: 'The level',
  size: bytes.length,
  isRemote: false,
  read: async (offset, length) => bytes.subarray(offset, offset + length),
});

/** A file under Node. It is opened for each read, so an idle level holds no handle. */
export class FileSource implements ByteSource {
  readonly name: string;
  readonly isRemote = false;
  size?: number;
  private readonly path: string;

  constructor(name: string) {
    this.name = name;
    this.path = process.getBuiltinModule('node:path').resolve(name);
  }

  async read(offset: number, length: number): Promise<Uint8Array> {
    try {
      const file = await process.getBuiltinModule('node:fs/promises').open(this.path);
      try {
        this.size = (await file.stat()).size;
        const bytes = new Uint8Array(Math.max(0, Math.min(length, this.size - offset)));
        const { bytesRead } = await file.read(bytes, 0, bytes.length, offset);
        return bytes.subarray(0, bytesRead);
      } finally {
        await file.close();
      }
    } catch (cause) {
      throw new VoxleafError('input', `${this.name} cannot be read: ${(cause as Error).message}`, { cause });
    }
  }
}
