import { AIR, type Material } from '../../voxels/materials.js';
import { closestWord, quote } from '../suggest.js';

/** The search for a close name is slow, so a file with more unknown names than this gets no hint for the rest. */
const MAX_HINTS = 20;

/** Looks up the material names that a level file uses. Vanilla blocks can be named without `minecraft:`. */
export class MaterialNames {
  /** One line for each name that matched no material. The voxel file may have been saved again without it. */
  readonly warnings: string[] = [];
  private readonly idsByName = new Map<string, number[]>();
  private readonly reported = new Set<string>();

  /** `owner` is what a warning says lacks the material. */
  constructor(
    materials: readonly Material[],
    private readonly owner = 'the voxel file',
  ) {
    materials.forEach(({ name }, id) => {
      if (id === AIR) return;
      for (const alias of new Set([name, name.replace(/^minecraft:/, '')]))
        this.idsByName.set(alias, [...(this.idsByName.get(alias) ?? []), id]);
    });
  }

  has(name: string): boolean {
    return this.idsByName.has(name);
  }

  /** The ids of the materials with this name, in the order that an edit's `variant` counts them. */
  idsOf(name: string, section: string): number[] {
    const ids = this.idsByName.get(name);
    if (ids) return ids;
    const problem = `${section}: ${this.owner} has no material ${quote(name)}`;
    if (!this.reported.has(problem)) {
      const meant = this.reported.add(problem).size <= MAX_HINTS && closestWord(name, this.idsByName.keys());
      const result =
        section === 'materials'
          ? 'its override is unused'
          : section === 'edits'
            ? 'the edits that place it are skipped'
            : 'what is made of it is skipped';
      this.warnings.push(`${problem}, so ${result}${meant ? `; did you mean ${quote(meant)}?` : ''}`);
    }
    return [];
  }
}
