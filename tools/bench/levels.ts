import { existsSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { type Level, type Vec3, openLevel } from 'voxleaf';
import { type VoxelModel, generate, modelFromFunction, writeVox } from 'voxleaf/bake';
import { levelName } from '../viewer/site.js';
import { PACKAGE_FOLDER, type Usage, runCli, runCliOf } from './run-cli.js';

/** This folder holds levels made by other people. The benchmark uses them if it is there beside the checkout. */
export const REAL_FILES = join(PACKAGE_FOLDER, '..', 'shared');

const BUILT_LEVELS = join(PACKAGE_FOLDER, 'levels/built');

type ModelWithStart = VoxelModel & { start?: Vec3 };

/** A level to measure. It is made and baked when first needed. */
export class BenchLevel {
  readonly pack: string;
  private written: Promise<string> | undefined;
  private baking: Promise<Usage> | undefined;

  /** The level writes its files in `folder`. `source` is the path of a file, or a function that makes a model. */
  constructor(
    readonly name: string,
    readonly folder: string,
    private readonly source: string | (() => ModelWithStart | Promise<ModelWithStart>),
    private readonly bakeFlags: string[] = [],
  ) {
    this.pack = join(folder, 'level.voxleaf');
  }

  /** Returns the path of the file to bake, which it first writes if the level is generated. */
  input(): Promise<string> {
    return (this.written ??= this.write());
  }

  /** Bakes `pack`, once. */
  bake(): Promise<Usage> {
    return (this.baking ??= this.input().then((input) =>
      runCli('bake', '-o', this.pack, ...this.bakeFlags, '--', input),
    ));
  }

  /** Bakes the level with another build of the package, and returns the pack's path. */
  async bakeWith(build: string): Promise<string> {
    const pack = join(`${this.folder}-other`, 'level.voxleaf');
    // The package's own levels may use what the other build lacks, so it bakes its own copy if it has one.
    const input = await this.input();
    const ownCopy = input.replace(BUILT_LEVELS, () => join(build, 'levels/built'));
    await runCliOf(build, 'bake', '-o', pack, '--', existsSync(ownCopy) ? ownCopy : input);
    return pack;
  }

  /** Opens the baked level for `work`, and disposes of it afterwards. */
  async use<Result>(work: (level: Level) => Promise<Result>): Promise<Result> {
    await this.bake();
    const level = await openLevel(this.pack, { edits: false });
    try {
      return await work(level);
    } finally {
      await level.dispose();
    }
  }

  private async write(): Promise<string> {
    if (typeof this.source === 'string') return this.source;
    const { start, ...model } = await this.source();
    const [vox, levelFile] = [`${this.folder}.vox`, `${this.folder}.level.json`];
    await writeFile(vox, writeVox(model));
    if (!start) return vox;
    await writeFile(levelFile, JSON.stringify({ voxels: basename(vox), start: { position: start, height: 1.8 } }));
    return levelFile;
  }
}

export function levelsFromFiles(inputs: string[], folder: string): BenchLevel[] {
  const names = inputs.map((input) => levelName(basename(input)));
  return inputs.map((input, at) => {
    const name = names.indexOf(names[at]) < at ? `${names[at]}-${at + 1}` : names[at];
    return new BenchLevel(name, join(folder, String(at)), input);
  });
}

const rooms = (size: Vec3) => (): VoxelModel => generate('rooms', { size });

const GENERATED = {
  'rooms-small': rooms([64, 14, 64]),
  rooms: rooms([256, 42, 256]),
  // Each of these three has ten times the floor area of the one before.
  'rooms-102': rooms([102, 128, 102]),
  'rooms-324': rooms([324, 128, 324]),
  'rooms-1024': rooms([1024, 128, 1024]),
  'rooms-512': rooms([512, 42, 512]),
  caves: () => generate('caves'),
  // The default start would be in a cave. A start on the surface keeps the camera paths on the surface too.
  terrain: (): ModelWithStart => ({ ...generate('terrain'), start: [128, 80, 128] }),
  'terrain-810': (): ModelWithStart => ({ ...generate('terrain', { size: [810, 80, 810] }), start: [405, 80, 405] }),
  'terrain-2048': (): ModelWithStart => ({
    ...generate('terrain', { size: [2048, 80, 2048] }),
    start: [1024, 80, 1024],
  }),
  hall,
};

const FILES = {
  manor: join(BUILT_LEVELS, 'manor/manor.level.json'),
  'three-rooms': join(BUILT_LEVELS, 'three-rooms/three-rooms.level.json'),
  'woodland-mansion': join(REAL_FILES, 'levels/woodland-mansion.schem'),
  'brimstone-mines': join(REAL_FILES, 'levels/brimstone-mines.schem'),
  'nether-caves': join(REAL_FILES, 'levels/nether-caves.schem'),
};

export type StandardLevel = keyof typeof GENERATED | keyof typeof FILES;

/** The headline figures are taken over these levels, from the most enclosed to the most open. */
export const COMPARED_LEVELS: StandardLevel[] = [
  'rooms',
  'manor',
  'three-rooms',
  'woodland-mansion',
  'brimstone-mines',
  'caves',
  'nether-caves',
  'terrain',
  'hall',
];

/** Lists the generated levels, and the levels whose files are on this machine. */
export function standardLevels(folder: string): BenchLevel[] {
  const files = Object.entries(FILES).filter(([, path]) => existsSync(path));
  return [...Object.entries(GENERATED), ...files].map(([name, from]) => new BenchLevel(name, join(folder, name), from));
}

/** Makes one room with a tiled floor and ribs along its walls and ceiling, in which nothing hides anything. */
function hall(): VoxelModel {
  const size: Vec3 = [160, 40, 160];
  const idAt = (x: number, y: number, z: number): number => {
    const depth = Math.min(x, z, size[0] - 1 - x, size[1] - 1 - y, size[2] - 1 - z);
    if (y === 0) return 1 + (((x >> 2) + (z >> 2)) & 1);
    if (depth === 0) return x % 8 === 4 && z % 8 === 4 ? 4 : 3;
    return depth === 1 && (x % 8 === 0 || z % 8 === 0) ? 2 : 0;
  };
  return modelFromFunction(idAt, { size, palette: [0xd8d0c0, 0x6b5d52, 0xb8aa92, { color: 0xffe9c4, emissive: 15 }] });
}
