import { type EditStore, VoxleafError } from 'voxleaf';
import type { Archive, ReadFile } from 'voxleaf/bake';
import { bytesOf } from '../../ui/files.js';
import { ServedStore } from '../../ui/served-store.js';
import { SESSION_FILE, type Session, versionOf } from '../session.js';
import type { ProjectFolder } from './project-folder.js';

const addressOf = (path: string): string => `level/${encodeURIComponent(path)}`;

async function request(address: string, init?: RequestInit): Promise<Response> {
  const response = await fetch(address, init).catch((cause: unknown) => {
    throw new VoxleafError('network', 'voxleaf edit does not answer. Start it again, and then try once more.', {
      cause,
    });
  });
  // An empty file has no range to give.
  if (response.ok || [412, 416].includes(response.status)) return response;
  throw new VoxleafError('input', await response.text());
}

async function fetchBytes(address: string, length?: number): Promise<Uint8Array> {
  const response = await request(address, length ? { headers: { Range: `bytes=0-${length - 1}` } } : undefined);
  return bytesOf(await response.blob());
}

async function openFolder(folder: string): Promise<Archive | undefined> {
  const paths: string[] | null = await (await request(`list/${encodeURIComponent(`${folder}/`)}`)).json();
  const read = (path: string, length?: number): Promise<Uint8Array> =>
    fetchBytes(`unwatched/${encodeURIComponent(`${folder}/${path}`)}`, length);
  return paths ? new Map(paths.map((path) => [path, (length?: number) => read(path, length)])) : undefined;
}

/** The folder of `voxleaf edit`. */
export class ServedFolder implements ProjectFolder {
  readonly key: string;
  readonly store: EditStore;
  readonly levelFile: string;
  readonly voxels?: string;
  readonly part: Session['part'];
  readonly assets = { baseUrl: new URL('level/', location.href).href, fetch: fetch.bind(window) };
  readonly verb = 'Saved';

  /** Gives undefined on a static host. */
  static async find(): Promise<ServedFolder | undefined> {
    const session = await readSession();
    return session && new ServedFolder(session);
  }

  private constructor({ key, levelFile, voxels, part, autosave }: Session) {
    this.store = new ServedStore(autosave, autosave);
    this.key = key;
    this.levelFile = levelFile;
    this.voxels = voxels;
    this.part = part;
  }

  readonly readFile: ReadFile = Object.assign((path: string) => fetchBytes(addressOf(path)), { openFolder });

  async readLevel(): Promise<Uint8Array | undefined> {
    await this.checkSession();
    const response = await request(addressOf(this.levelFile));
    return response.status === 204 ? undefined : bytesOf(await response.blob());
  }

  async writeLevel(text: string, expected: Uint8Array | undefined): Promise<boolean> {
    return (await this.put(this.levelFile, text, { 'If-Match': `"${await versionOf(expected)}"` })).ok;
  }

  async writePack(name: string, pack: Uint8Array<ArrayBuffer>): Promise<void> {
    await this.put(name, new Blob([pack]));
  }

  async addAsset(path: string, file: File): Promise<void> {
    await this.put(path, file);
  }

  async models(): Promise<string[]> {
    return (await request('models')).json();
  }

  watch(onChange: (paths?: string[]) => void, signal: AbortSignal): void {
    const changes = new EventSource('changes');
    changes.addEventListener('message', ({ data }) => onChange(JSON.parse(data)));
    // Files may have been saved while the level was opening, or while the server was away.
    changes.addEventListener('open', () => onChange());
    signal.addEventListener('abort', () => changes.close());
  }

  private async put(path: string, body: BodyInit, headers?: HeadersInit): Promise<Response> {
    await this.checkSession();
    return request(addressOf(path), { method: 'PUT', body, headers });
  }

  /** A page that was left open may find the server of another level at its address. */
  private async checkSession(): Promise<void> {
    const { key }: Session = await (await request(SESSION_FILE)).json();
    if (key !== this.key)
      throw new VoxleafError(
        'input',
        `voxleaf edit now serves another level. Start it on ${this.levelFile} again to go on here.`,
      );
  }
}

async function readSession(): Promise<Session | undefined> {
  const response = await fetch(SESSION_FILE);
  // Some hosts answer with a page of their own where a file is missing.
  return response.ok ? response.json().catch(() => undefined) : undefined;
}
