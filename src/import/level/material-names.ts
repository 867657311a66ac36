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
    private readonly materials: readonly Material[],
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

  /** Returns the material that an edit places: the one with exactly the state that it names, or else its variant. */
  placedBy(name: string, variant: number, section: string): number | undefined {
    const { materials } = this;
    const ids = this.idsOf(name, section);
    const state = splitState(name)[1]?.sort().join();
    return (
      ids.find((id) => state !== undefined && materials[id].state === state) ??
      ids.find((id, place) => (materials[id].variant ?? place) === variant) ??
      // A voxel file that was saved again may have fewer variants.
      ids.at(0)
    );
  }

  /** Returns the materials with a name. One such as `oak_log[axis=x]` matches only the states with those properties. */
  idsOf(name: string, section: string): number[] {
    const [block, wanted = []] = splitState(name);
    const hasState = (id: number): boolean =>
      wanted.every((pair) => this.materials[id].state?.split(',').includes(pair));
    const ids = this.idsByName.get(name) ?? this.idsByName.get(block)?.filter(hasState);
    if (ids?.length) return ids;
    const problem = `${section}: ${this.owner} has no material ${quote(name)}`;
    if (!this.reported.has(problem)) {
      const meant = this.reported.add(problem).size <= MAX_HINTS && closestWord(name, this.namesLike(block));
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

  /** Lists the states of a block that the file has, or all names if it lacks the block. */
  private namesLike(block: string): Iterable<string> {
    return (
      this.idsByName.get(block)?.map((id) => `${block}[${this.materials[id].state ?? ''}]`) ?? this.idsByName.keys()
    );
  }
}

function splitState(name: string): [block: string, properties?: string[]] {
  const [, block, list] = /^([^[]*)\[(.*)\]$/.exec(name.replaceAll(' ', '')) ?? [];
  return block ? [block, list.split(',').filter(Boolean)] : [name];
}
