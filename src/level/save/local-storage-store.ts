import type { EditStore, SlotTest } from './edit-store.js';

/**
 * Keeps small files in `localStorage`. A write is complete before its method returns, so this is the one store that a
 * page can rely on while it is being left.
 */
export class LocalStorageStore implements EditStore {
  readonly name = 'localStorage';
  private readonly prefix: string;

  constructor(level: string) {
    this.prefix = `voxleaf ${JSON.stringify(level)} `;
  }

  async list(): Promise<Map<string, Uint8Array>> {
    const keys = Object.keys(localStorage).filter((key) => key.startsWith(this.prefix));
    return new Map(keys.map((key) => [key.slice(this.prefix.length), read(key) ?? new Uint8Array()]));
  }

  async write(slot: string, file: Uint8Array, mayReplace: SlotTest): Promise<boolean> {
    const held = read(this.prefix + slot);
    if (held && !mayReplace(held)) return false;
    localStorage.setItem(this.prefix + slot, file.join());
    return true;
  }

  async remove(slot: string, mayRemove: SlotTest = () => true): Promise<void> {
    const held = read(this.prefix + slot);
    if (held && mayRemove(held)) localStorage.removeItem(this.prefix + slot);
  }
}

function read(key: string): Uint8Array | undefined {
  const text = localStorage.getItem(key);
  return text === null ? undefined : Uint8Array.from(text.split(','), Number);
}
