import { type EditStore, editStore } from 'voxleaf';
import { bytesOf, sameBytes } from './files.js';
import { notify } from './notices.js';

type Condition = (held: Uint8Array) => boolean;

/** What this page last read from a slot or wrote to it. */
interface Known {
  file: Uint8Array;
  /** The version on the server. */
  version: string;
  /** Where the file is in the browser's store, if the server did not take it. */
  browserKey?: string;
}

/** Joins a slot and the server's version of it into a key of the browser's store. */
const SEPARATOR = '--';

/**
 * A store on the server of `voxleaf view` or `voxleaf edit`, whose side is in server/saved-work.ts. While that server
 * is away, writes go to the browser's own store. `list` moves what it finds there to the server.
 */
export class ServedStore implements EditStore {
  readonly name: string;
  private readonly browser: EditStore;
  private readonly known = new Map<string, Known>();
  /** The slots that `list` left in the browser's store. */
  private readonly inBrowser = new Set<string>();
  private closeWarning: (() => void) | undefined;

  /** Only slots that start with `ownPrefix` are moved, since the others may belong to another level of the same name. */
  constructor(
    address: string,
    browserName: string,
    private readonly ownPrefix = '',
  ) {
    this.name = address;
    this.browser = editStore(browserName);
  }

  async list(): Promise<Map<string, Uint8Array>> {
    // A browser that refuses storage holds nothing, and the server still works.
    const files = await this.browser.list().catch(() => new Map<string, Uint8Array>());
    for (const [key, file] of files)
      if (key.startsWith(this.ownPrefix) && (await this.moveToServer(key, file).catch(() => false))) files.delete(key);
    await this.refresh();
    for (const key of files.keys()) if (!this.known.has(key)) this.inBrowser.add(key);
    for (const [slot, { file }] of this.known) files.set(slot, file);
    return files;
  }

  async write(slot: string, file: Uint8Array, mayReplace: Condition): Promise<boolean> {
    if (this.inBrowser.has(slot)) return this.browser.write(slot, file, mayReplace);
    try {
      return await this.change(slot, file, mayReplace);
    } catch (error) {
      const version = this.known.get(slot)?.version ?? '';
      const browserKey = slot + SEPARATOR + version;
      if (!(await this.browser.write(browserKey, file, mayReplace))) return false;
      this.known.set(slot, { file, version, browserKey });
      this.closeWarning ??= notify(
        `Your changes cannot be kept beside the level: ${(error as Error).message}. This browser keeps them until ` +
          `you serve the level on this port again (--port ${location.port}).`,
        'warning',
      );
      return true;
    }
  }

  async remove(slot: string, mayRemove: Condition = () => true): Promise<void> {
    if (this.inBrowser.has(slot)) await this.browser.remove(slot, mayRemove);
    else await this.change(slot, undefined, mayRemove);
  }

  /** Replaces or removes a slot. If another page has changed it meanwhile, this reads it and asks `isAllowed` again. */
  private async change(slot: string, file: Uint8Array | undefined, isAllowed: Condition): Promise<boolean> {
    const known = this.known.get(slot);
    const version = (!known || isAllowed(known.file)) && (await this.send(slot, known?.version, file));
    if (!version) {
      await this.refresh();
      const held = this.known.get(slot);
      return (!held || isAllowed(held.file)) && this.change(slot, file, isAllowed);
    }
    if (file) this.known.set(slot, { file, version });
    else this.known.delete(slot);
    if (known?.browserKey) await this.browser.remove(known.browserKey, (held) => sameBytes(held, known.file));
    this.closeWarning?.();
    this.closeWarning = undefined;
    return true;
  }

  /** If the server's slot has changed since the browser's copy was made, the copy gets a slot of its own. */
  private async moveToServer(key: string, file: Uint8Array): Promise<boolean> {
    const [slot, version] = key.split(SEPARATOR);
    if (!(await this.send(slot, version, file)) && !(await this.send(`${slot}-${randomSlot()}`, '', file)))
      return false;
    await this.browser.remove(key, (held) => sameBytes(held, file));
    return true;
  }

  private async refresh(): Promise<void> {
    const form = [...(await (await this.request('')).formData())] as [string, File][];
    const files = await Promise.all(form.map(([, file]) => bytesOf(file)));
    this.known.clear();
    form.forEach(([slot, { name }], index) => this.known.set(slot, { file: files[index], version: name }));
  }

  private async send(slot: string, version = '', file?: Uint8Array): Promise<string> {
    const init = { method: file ? 'PUT' : 'DELETE', body: file?.slice(), headers: { 'If-Match': `"${version}"` } };
    return (await this.request(slot, init)).text();
  }

  private async request(slot: string, init?: RequestInit): Promise<Response> {
    const response = await fetch(this.name + slot, init).catch(() => undefined);
    if (!response || response.status === 404) throw new Error('its server has stopped');
    if (!response.ok) throw new Error(await response.text());
    return response;
  }
}

export const randomSlot = (): string => Math.random().toString(16).slice(2);
