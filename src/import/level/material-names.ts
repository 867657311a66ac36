import { AIR, type Material } from '../../voxels/materials.js';
import { badInput } from '../limits.js';
import { closestWord, quote } from '../suggest.js';

/** Finds the ids that a name in a level file's `field` stands for. Vanilla blocks can be named without `minecraft:`. */
export function materialFinder(materials: readonly Material[]): (name: string, field: string) => number[] {
  const idsByName = new Map<string, number[]>();
  materials.forEach(({ name }, id) => {
    if (id === AIR) return;
    for (const alias of new Set([name, name.replace(/^minecraft:/, '')]))
      idsByName.set(alias, [...(idsByName.get(alias) ?? []), id]);
  });
  return (name, field) => {
    const ids = idsByName.get(name);
    if (ids) return ids;
    const meant = closestWord(name, idsByName.keys());
    const hint = meant
      ? `did you mean ${quote(meant)}?`
      : `its materials have names such as ${quote(materials[1].name)}`;
    throw badInput(`${field}: the voxel file has no material ${quote(name)}; ${hint}`);
  };
}
