import { type ParseError, parse } from 'jsonc-parser';
import { type Archive, type ReadEntry, isZip, openZip } from '../archive.js';
import { badInput, nameFile } from '../limits.js';
import { ASSET_PATH, type ResourcePack, isResourcePack } from './pack-files.js';
import { type Animation, type Texture, readTexture, resized } from './texture.js';

/** Turns `block/stone` or `create:block/shaft` into the path of a file. */
const pathOf = (folder: string, id: string, extension: string): string =>
  `${id.includes(':') ? id.replace(':', `/${folder}/`) : `minecraft/${folder}/${id}`}.${extension}`;

/** The files of a stack of packs, in which a later pack replaces the files of an earlier one. Each is read once. */
export class Assets {
  /** One line for each file that is damaged, and so is taken to be missing. */
  readonly warnings: string[] = [];
  private readonly files = new Map<string, { pack: string; read: ReadEntry }>();
  private readonly cache = new Map<string, Promise<unknown>>();

  constructor(packs: readonly ResourcePack[]) {
    for (const pack of packs)
      for (const [path, read] of filesOf(pack)) {
        const inAssets = ASSET_PATH.exec(path)?.[1];
        if (inAssets) this.files.set(inAssets, { pack: pack.name, read });
      }
  }

  json<Json>(folder: 'blockstates' | 'models', id: string): Promise<Json | undefined> {
    return this.load(pathOf(folder, id, 'json'), parseJson<Json>);
  }

  hasTexture(id: string): boolean {
    return this.files.has(pathOf('textures', id.split('#')[0], 'png'));
  }

  /** An id such as `entity/chest/normal#14,33` names a quarter of the texture's width and height, from those 64ths on. */
  async texture(id: string): Promise<Texture | undefined> {
    const [name, crop] = id.split('#');
    const path = pathOf('textures', name, 'png');
    const texture = await this.load(path, async (png) => {
      const meta = await this.load(`${path}.mcmeta`, parseJson<{ animation?: Animation }>);
      return readTexture(png, meta?.animation);
    });
    if (!texture || !crop) return texture;
    const [{ width }] = texture.frames;
    const [[left, top], edge] = [
      crop.split(',').map((at) => Math.floor((Number(at) * width) / 64)),
      Math.ceil(width / 4),
    ];
    return { ...texture, frames: texture.frames.map((frame) => resized(frame, edge, [left, top, edge, edge])) };
  }

  private load<Value>(path: string, decode: (bytes: Uint8Array) => Value | Promise<Value>): Promise<Value | undefined> {
    const file = this.files.get(path);
    if (file && !this.cache.has(path)) {
      const warn = ({ message }: Error): void =>
        void this.warnings.push(`${file.pack}: ${path} is left out: ${message}`);
      this.cache.set(path, file.read().then(decode).catch(warn));
    }
    return Promise.resolve(this.cache.get(path) as Promise<Value> | undefined);
  }
}

function filesOf({ name, files }: ResourcePack): Archive {
  try {
    if (files instanceof Uint8Array && !isZip(files))
      throw badInput('is not a resource pack: give a zip, a jar or a folder');
    const archive = files instanceof Uint8Array ? openZip(files) : files;
    if (isResourcePack(archive)) return archive;
    throw badInput(
      archive.has('manifest.json')
        ? 'is a Bedrock Edition pack, which is not read: use one for Java Edition'
        : 'is not a resource pack: it has no "assets" folder with textures or models',
    );
  } catch (error) {
    throw nameFile(error, name);
  }
}

/** The game allows comments. */
function parseJson<Json>(bytes: Uint8Array): Json {
  const errors: ParseError[] = [];
  const json: unknown = parse(new TextDecoder().decode(bytes), errors, { allowTrailingComma: true });
  if (errors.length > 0 || typeof json !== 'object' || !json) throw badInput('is not a JSON object');
  return json as Json;
}
