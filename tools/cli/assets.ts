import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { dirname, extname, join, parse, relative, resolve, sep } from 'node:path';
import { type BakeSource, VoxleafError } from 'voxleaf/bake';
import { isInside, isSameFile, readInput, writeAtomically } from './files.js';
import { withLevel } from './input.js';
import { warn } from './terminal.js';

// Props and textures are fetched by their paths from the pack's folder, so they go wherever the pack goes.

export type Design = NonNullable<BakeSource['design']>;

/** A level file from elsewhere must not be able to carry a private file into a published folder. */
const ASSET_TYPES = new Set(['.gltf', '.glb', '.bin', '.png', '.jpg', '.jpeg', '.webp', '.avif', '.ktx2']);

/** A `.vox` prop is meshed by the bake and stored in the pack, so it needs no copy. */
const isVox = (path: string): boolean => /\.vox$/i.test(path);

const isUrl = (path: string): boolean => /^[a-z][a-z\d+.-]+:/i.test(path);

export interface AssetPlan {
  copies: { from: string; to: string }[];
  /** Maps a path in the design to the path that the pack must use instead. */
  renamed: Map<string, string>;
}

/** The same design, with each path that is fetched at run time passed through `map`. */
export function mapAssets<Of extends Design>(design: Of, map: (path: string) => string): Of {
  const { props, doors, textures } = design;
  const mapFile = (path: string): string => (isVox(path) || isUrl(path) ? path : map(path));
  return {
    ...design,
    props: props?.map((prop) => ({
      ...prop,
      model: mapFile(prop.model),
      lods: prop.lods.map((lod) => (lod.model ? { ...lod, model: mapFile(lod.model) } : lod)),
    })),
    doors: doors?.map((door) => (door.model ? { ...door, model: mapFile(door.model) } : door)),
    textures:
      textures &&
      ('atlas' in textures ? { ...textures, atlas: mapFile(textures.atlas) } : { tiles: textures.tiles.map(mapFile) }),
  };
}

function assetPaths(design: Design): string[] {
  const paths = new Set<string>();
  mapAssets(design, (path) => (paths.add(path), path));
  return [...paths];
}

/** The files that a design in `folder` needs and that exist, with the buffers and images of its glTF models. */
async function assetFiles(design: Design, folder: string): Promise<string[]> {
  const named = assetPaths(design).map((path) => resolve(folder, path));
  const files = new Set(named);
  for (const model of named.filter((file) => /\.gl(tf|b)$/i.test(file))) {
    const { NodeIO } = await import('@gltf-transform/core');
    // The bake reports a model that cannot be read.
    const read = await new NodeIO()
      .setStrictResources(false)
      .readAsJSON(model)
      .catch(() => undefined);
    for (const uri of Object.keys(read?.resources ?? {})) files.add(resolve(dirname(model), decodeURIComponent(uri)));
  }
  return [...files].filter((file) => existsSync(file));
}

/**
 * Plans the copies that a pack at `output` needs. Assets keep their paths, unless one leads out of the input's
 * folder: then all go into `NAME.assets` beside the pack, so that nothing is written outside the pack's folder.
 */
export async function planAssets(
  design: Design,
  input: string,
  output: string,
  onRead: (path: string) => void,
): Promise<AssetPlan> {
  const [folder, outFolder] = [resolve(dirname(input)), resolve(dirname(output))];
  for (const path of assetPaths({ textures: design.textures }))
    if (!existsSync(resolve(folder, path))) warn(`texture ${path}: no such file`);
  if (await isSameFile(folder, outFolder)) return { copies: [], renamed: new Map() };
  const files = (await assetFiles(design, folder)).filter((file) => {
    const isAsset = ASSET_TYPES.has(extname(file).toLowerCase());
    if (!isAsset) warn(`${file}: was not copied beside the pack, as it is not named like a model or an image`);
    return isAsset;
  });
  for (const file of [...files, ...assetPaths(design).map((path) => resolve(folder, path))]) onRead(file);
  let root = folder;
  while (root !== dirname(root) && !files.every((file) => isInside(root, file))) root = dirname(root);
  const prefix = root === folder ? '' : `${parse(output).name}.assets`;
  const placeOf = (file: string): string => join(prefix, relative(root, file));
  const paths = [...files.map((file) => relative(folder, file)), ...assetPaths(design)];
  const moved = prefix ? paths.filter((path) => files.includes(resolve(folder, path))) : [];
  return {
    copies: await stillToCopy(
      files.map((from) => ({ from, to: join(outFolder, placeOf(from)) })),
      output,
    ),
    renamed: new Map(moved.map((path) => [path, placeOf(resolve(folder, path)).replaceAll(sep, '/')])),
  };
}

/** Leaves out what is there already. It refuses to replace a file that the pack now at `output` does not use. */
async function stillToCopy(copies: AssetPlan['copies'], output: string): Promise<AssetPlan['copies']> {
  const needed: AssetPlan['copies'] = [];
  let replaceable: string[] | undefined;
  for (const { from, to } of copies) {
    if (existsSync(to)) {
      if ((await readFile(to)).equals(await readInput(from))) continue;
      replaceable ??= await filesOfPack(output).catch(() => []);
      if (!replaceable.includes(to))
        throw new VoxleafError(
          'input',
          `${to}: is in the way of a copy of ${from}; remove it or bake to another folder`,
        );
    }
    needed.push({ from, to });
  }
  return needed;
}

/** The existing models, buffers and images that a pack on disk uses. */
export const filesOfPack = async (pack: string): Promise<string[]> =>
  withLevel(await readInput(pack), pack, ({ content }) => assetFiles(content, dirname(pack)));

export async function copyAssets({ copies }: AssetPlan): Promise<void> {
  for (const { from, to } of copies) await writeAtomically(to, await readInput(from));
}
