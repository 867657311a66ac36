#!/usr/bin/env node
import { createRequire } from 'node:module';
import { Command, InvalidArgumentError, Option } from 'commander';
import type { Box, Vec3 } from 'voxleaf';
import { SUITE_NAMES } from '../bench/suite-names.js';
import { printFailure } from './terminal.js';

// Each command's code is imported when it runs, so that none waits for another's.

function wholeNumber(least: number, most: number): (text: string) => number {
  return (text) => {
    const value = Number(text);
    if (/^-?\d+$/.test(text.trim()) && value >= least && value <= most) return value;
    throw new InvalidArgumentError(`It must be a whole number from ${least} to ${most}.`);
  };
}

function size(text: string): number[] {
  const edges = text.trim().split(/\s*[,x]\s*/i);
  if (edges.length === 3 && edges.every((edge) => /^\d+$/.test(edge))) return edges.map(Number);
  throw new InvalidArgumentError('It must be three whole numbers, such as 128,32,128.');
}

function box(text: string): Box {
  const values = text
    .trim()
    .split(/\s*,\s*/)
    .map(wholeNumber(-30_000_000, 30_000_000));
  if (values.length !== 6) throw new InvalidArgumentError('It must be two corners, such as -256,-64,-256,256,320,256.');
  const corner = (pick: typeof Math.min): Vec3 => [0, 1, 2].map((axis) => pick(values[axis], values[axis + 3])) as Vec3;
  return { min: corner(Math.min), max: corner(Math.max) };
}

function resolution(text: string): number[] {
  const edges = text.trim().split(/\s*[,x]\s*/i);
  if (edges.length === 2) return edges.map(wholeNumber(16, 8192));
  throw new InvalidArgumentError('It must be two whole numbers, such as 1280x720.');
}

function suites(text: string, earlier: string[] = []): string[] {
  const [names, known] = [text.trim().split(/\s*,\s*/), [...SUITE_NAMES, 'all']];
  if (names.every((name) => known.includes(name))) return [...earlier, ...names];
  throw new InvalidArgumentError(`Choose from ${known.join(', ')}.`);
}

const ANY_INPUT = 'a voxel file, a Minecraft save, a name.level.json or a pack';

const seed = wholeNumber(-(2 ** 31), 2 ** 32 - 1);

const withBakeOptions = (command: Command): Command =>
  command
    .addOption(
      new Option('--quality <quality>', 'bake time against PVS size (default: normal)').choices([
        'draft',
        'normal',
        'fine',
      ]),
    )
    .option('--threads <count>', 'threads to bake on (default: one a core)', wholeNumber(1, 256));

const { version, description } = createRequire(import.meta.url)('voxleaf/package.json') as Record<string, string>;
const program = new Command('voxleaf').description(description).version(version);

withBakeOptions(
  program
    .command('bake')
    .description('bake a level into a pack')
    .argument('<input>', ANY_INPUT)
    .option('-o, --output <file>', 'the pack to write (default: NAME.voxleaf beside the input)'),
)
  .option('--edits <file>', 'exported edits to bake into the level')
  .option('--watch', 'bake again whenever an input is saved')
  .action(async (input, flags) => (await import('./bake-command.js')).bakeCommand(input, flags));

program
  .command('info')
  .description('describe a file')
  .argument('<input>', ANY_INPUT)
  .option('--json', 'print JSON')
  .action(async (input, flags) => (await import('./info-command.js')).infoCommand(input, flags));

program
  .command('verify')
  .description('cast rays through a pack, and fail if one reaches a leaf outside the PVS')
  .argument('<pack>')
  .option('--rays <count>', 'rays to cast (default: 500,000, or 100 a leaf if that is more)', wholeNumber(1, 1e10))
  .option('--seed <number>', 'chooses the rays', seed, 1)
  .option('--budget <triangles>', 'also fail if a PVS holds more triangles than this', wholeNumber(1, 1e9))
  .addOption(
    new Option('--doors <state>', 'how doors count for the budget').choices(['open', 'closed']).default('open'),
  )
  .action(async (pack, flags) => (await import('./verify-command.js')).verifyCommand(pack, flags));

withBakeOptions(
  program
    .command('generate')
    .description('make a level from a seed')
    .argument('<kind>', 'rooms, caves or terrain')
    .requiredOption('-o, --output <file>', 'a .vox file, or a .voxleaf pack')
    .option('--size <x,y,z>', 'in voxels, Y up', size)
    .option('--seed <number>', 'the same seed gives the same level', seed, 1),
).action(async (kind, flags) => (await import('./generate-command.js')).generateCommand(kind, flags));

program
  .command('view')
  .description('walk through a level in the browser')
  .argument('<input...>', `${ANY_INPUT}; several can be switched between`)
  .option('--port <number>', 'the loopback port to serve on', wholeNumber(0, 65_535))
  .option('--no-open', 'do not open a browser')
  .action(async (input, flags) => {
    await (await import('../viewer/commands.js')).view(input, flags);
  });

program
  .command('edit')
  .description('build, tune and furnish a level in the browser')
  .argument('<input>', 'a voxel file, a Minecraft save, or a name.level.json, which starts empty if it is new')
  .option('--port <number>', 'the loopback port to serve on', wholeNumber(0, 65_535))
  .option('--no-open', 'do not open a browser')
  .action(async (input, flags) => {
    await (await import('../editor/command.js')).edit(input, flags);
  });

program
  .command('export')
  .description('write a static site that shows a level')
  .argument('<input>', ANY_INPUT)
  .requiredOption('-o, --output <folder>', 'the folder to write')
  .action(async (input, { output, ...part }) =>
    (await import('../viewer/commands.js')).exportSite(input, output, part),
  );

program
  .command('bench')
  .description('measure levels, with each way of culling side by side')
  .argument('[input...]', `${ANY_INPUT} (default: a standard set)`)
  .option('--suite <names>', `with commas between: ${SUITE_NAMES.join(', ')} or all`, suites)
  .option('--views <count>', 'views to draw of each level', wholeNumber(1, 100_000), 40)
  .option('--sprint <seconds>', 'length of each streaming sprint', wholeNumber(1, 120), 20)
  .addOption(new Option('--resolution <WxH>', 'of the canvas').argParser(resolution).default([640, 360], '640x360'))
  .option('--seed <number>', 'chooses the camera paths', seed, 1)
  .option('--compare <folder>', 'another build of voxleaf, whose frames are timed too')
  .option('-o, --output <folder>', 'for results.json and frames.svg', 'bench-results')
  .action(async (input, flags) => (await import('../bench/command.js')).bench(input, flags));

for (const command of program.commands)
  if (['bake', 'info', 'view', 'edit', 'export'].includes(command.name()))
    command
      .option('--dimension <name>', 'of a Minecraft save: overworld (the default), nether, end or another name')
      .option(
        '--box <x,y,z,x,y,z>',
        "the part of a Minecraft save to read, as two corners in the game's coordinates",
        box,
      );

for (const command of program.commands)
  if (['bake', 'view', 'edit', 'export'].includes(command.name()))
    command.option(
      '--resource-pack <path>',
      "a Minecraft resource pack or the game's jar; repeat it to stack several, the last on top",
      (path, earlier?: string[]) => [...(earlier ?? []), path],
    );

try {
  await program.parseAsync();
} catch (error) {
  printFailure(error);
  process.exitCode = 1;
}
