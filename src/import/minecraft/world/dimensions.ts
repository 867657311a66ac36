import type { Archive } from '../../archive.js';
import { badInput } from '../../limits.js';
import { quote } from '../../suggest.js';

/** One dimension of a save. */
export interface Dimension {
  /** Such as `overworld`, `the_nether` or `mymod:moon`. */
  name: string;
  /** The folder that would hold its save's `level.dat`, with a final slash unless it is empty. */
  save: string;
  regionPaths: string[];
}

const OTHER_NAMES: Partial<Record<string, string>> = {
  dim0: 'overworld',
  'dim-1': 'the_nether',
  dim1: 'the_end',
  nether: 'the_nether',
  end: 'the_end',
};

/** Gives one name to all the ways in which a folder, a tag or a user names a dimension. */
export function dimensionName(given: string | number): string {
  const name = typeof given === 'number' ? `dim${given}` : given.toLowerCase().replace(/^minecraft:/, '');
  return Object.hasOwn(OTHER_NAMES, name) ? OTHER_NAMES[name]! : name;
}

/**
 * Regions lie in `region`, `DIM-1/region` and `DIM1/region`, or in `dimensions/NAMESPACE/NAME/region`, where data packs have
 * always put theirs and the game has put all since 26.1. Those in any other folder count as the overworld.
 */
const REGION_FOLDER = /^(|.*?\/)(?:(DIM-?\d+)\/|dimensions\/([^/]+)\/(.+)\/)?region\/$/;

function dimensionsOf(files: Archive): Dimension[] {
  const byFolder = new Map<string, Dimension>();
  for (const path of [...files.keys()].sort()) {
    // These folders have region files too, with no blocks in them.
    if (!/\.mca$/i.test(path) || /(^|\/)(entities|poi)\/[^/]*$/.test(path)) continue;
    const folder = path.replace(/[^/]*$/, '');
    const [, save = folder, numbered = 'overworld', namespace, id] = REGION_FOLDER.exec(folder) ?? [];
    const name = dimensionName(id ? `${namespace}:${id}` : numbered);
    if (!byFolder.has(folder)) byFolder.set(folder, { name, save, regionPaths: [] });
    byFolder.get(folder)!.regionPaths.push(path);
  }
  return [...byFolder.values()];
}

/** Finds the dimension that is asked for. The default is the overworld, or the first if there is none. */
export function findDimension(files: Archive, wanted: string | undefined): Dimension {
  const all = dimensionsOf(files);
  if (all.length === 0) throw badInput('has no region files with blocks in them');
  const names = [...new Set(all.map(({ name }) => name))];
  const name = dimensionName(wanted ?? (names.includes('overworld') ? 'overworld' : names[0]));
  const depth = ({ save }: Dimension): number => save.split('/').length;
  const found = all.filter((dimension) => dimension.name === name).sort((a, b) => depth(a) - depth(b));
  if (found.length === 0) throw badInput(`has no dimension ${quote(wanted)}, only ${names.join(', ')}`);
  const rival = found.find((other) => other.save !== found[0].save && depth(other) === depth(found[0]));
  if (rival) throw badInput(`holds several saves, such as ${quote(found[0].save)} and ${quote(rival.save)}: open one`);
  return found[0];
}
