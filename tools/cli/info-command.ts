import type { Box, Level } from 'voxleaf';
import { type LevelSource, type WorldPart, isPack, readSource } from 'voxleaf/bake';
import { folderReader, openInput } from './files.js';
import { withLevel } from './input.js';
import { plain, warn, withCommas } from './terminal.js';

interface Info {
  format: string;
  bounds: Box;
  [fact: string]: string | number | Box | number[] | string[];
}

export async function infoCommand(input: string, { json, ...part }: { json?: boolean } & WorldPart): Promise<void> {
  const opened = await openInput(input);
  const bytes = opened instanceof Uint8Array ? opened : undefined;
  const info =
    bytes && isPack(bytes, input)
      ? await withLevel(bytes, input, (level) => describePack(level, bytes.length))
      : describeSource(await readSource(opened, input, folderReader(input), part), bytes?.length);
  console.log(json ? JSON.stringify(info, undefined, 2) : asText(info));
}

const sizeOf = ({ min, max }: Box): number[] => max.map((high, axis) => high - min[axis]);

const designCounts = (design: LevelSource['design']): Record<string, number> => ({
  authoredLeaves: design.leaves.length,
  doors: design.doors.length,
  props: design.props.length,
  lights: design.lights.length,
  entities: design.entities.length,
});

function describeSource(source: LevelSource, bytes: number | undefined): Info {
  const { format, file, design, unknownBlocks, origin } = source;
  for (const warning of source.warnings) warn(warning);
  const { bounds, count } = source.voxels.measure();
  const authored = file && { voxelFile: file.voxels ?? 'none', ...designCounts(design) };
  const materials = source.materials.length - 1;
  const size = sizeOf(bounds);
  return {
    format,
    ...(bytes && { bytes }),
    ...(origin && { origin }),
    bounds,
    size,
    voxels: count,
    materials,
    unknownBlocks,
    ...authored,
  };
}

async function describePack(level: Level, bytes: number): Promise<Info> {
  const { bounds, leafCount, content, quality } = level;
  let visible = 0;
  for (let leaf = 0; leaf < leafCount; leaf++) visible += (await level.visibleFrom(leaf)).length;
  return {
    format: 'voxleaf',
    bytes,
    bounds,
    size: sizeOf(bounds),
    voxels: level.voxelCount,
    materials: level.materials.length - 1,
    quality,
    leaves: leafCount,
    meanVisibleLeaves: Math.round(visible / leafCount),
    ...designCounts(content),
    start: content.start.position,
    bodyHeight: content.start.height,
  };
}

function asText(info: Info): string {
  const show = (value: Info[string]): string => {
    if (typeof value === 'number') return Number.isInteger(value) ? withCommas(value) : String(value);
    if (typeof value === 'string') return value;
    return Array.isArray(value) ? value.join(', ') || 'none' : `${show(value.min)} to ${show(value.max)}`;
  };
  const label = (key: string): string => key.replace(/[A-Z]/g, (capital) => ` ${capital.toLowerCase()}`);
  return Object.entries(info)
    .map(([key, value]) => `${label(key).padEnd(21)}${plain(show(value))}`)
    .join('\n');
}
