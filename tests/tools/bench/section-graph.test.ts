import { expect, test } from 'vitest';
import { generate } from '../../../src/bake/index.js';
import { type Box, type Vec3, boxContains, seededRandom, vec3 } from '../../../src/level/index.js';
import { VoxelRay } from '../../../src/voxels/voxel-ray.js';
import { ENTRIES, FROM_INSIDE, connectSection } from '../../../tools/bench/sections/connectivity.js';
import { SectionGraph } from '../../../tools/bench/sections/section-graph.js';
import { cubesOver } from '../../../tools/bench/sections/sections.js';

type IsOpaque = (x: number, y: number, z: number) => boolean;

const opacityOf = (isOpaque: IsOpaque, [x, y, z]: Vec3) =>
  Uint8Array.from({ length: 4096 }, (_, at) => Number(isOpaque(x + (at & 15), y + ((at >> 4) & 15), z + (at >> 8))));

function graphOf(box: Box, isOpaque: IsOpaque) {
  const graph = new SectionGraph(box);
  cubesOver(box).forEach(({ min }, section) => graph.setSection(section, opacityOf(isOpaque, min)));
  return graph;
}

const boxOf = (size: Vec3): Box => ({ min: [0, 0, 0], max: size });
const sectionAt = ({ max }: Box, x: number, y: number, z: number) =>
  (x >> 4) + (max[0] >> 4) * ((y >> 4) + (max[1] >> 4) * (z >> 4));

function search(graph: SectionGraph, eye: Vec3, meetsBox: (...box: number[]) => boolean = () => true) {
  const found = new Set<number>();
  graph.search({ eye, meetsBox }, found);
  return { found };
}

/** The sections with an open voxel that some ray reaches. */
function castRays(box: Box, isOpaque: IsOpaque, eye: Vec3, rays: number, random: () => number) {
  const found = new Set<number>();
  const ray = new VoxelRay();
  for (let cast = 0; cast < rays; cast++) {
    ray.start(...eye, ...vec3(() => (random() - 0.5) * (random() < 0.2 ? 0.05 : 1)));
    for (; boxContains(box, ray.x, ray.y, ray.z) && !isOpaque(ray.x, ray.y, ray.z); ray.step())
      found.add(sectionAt(box, ray.x, ray.y, ray.z));
  }
  return { found };
}

function openPlaces(box: Box, isOpaque: IsOpaque, count: number, random: () => number) {
  const places: Vec3[] = [];
  while (places.length < count) {
    const voxel = vec3((axis) => Math.floor(random() * box.max[axis]));
    // Every third eye is on a voxel's corner, and so some are on a section's border.
    if (!isOpaque(...voxel)) places.push(vec3((axis) => voxel[axis] + (places.length % 3 ? random() : 0)));
  }
  return places;
}

function generated(kind: 'rooms' | 'caves' | 'terrain', size: Vec3) {
  const { voxels, materials } = generate(kind, { size });
  const isOpaque: IsOpaque = (x, y, z) => materials[voxels.get(x, y, z)].kind === 'opaque';
  return { box: boxOf(size), isOpaque };
}

function noise(share: number, edge: number, seed: number): IsOpaque {
  const random = seededRandom(seed);
  const cells = Uint8Array.from({ length: edge ** 3 }, () => Number(random() < share));
  return (x, y, z) => cells[x + edge * (y + edge * z)] === 1;
}

/** Minecraft's search of 2014: faces are joined by any open path, and the search only goes outwards. */
function searchOf2014(box: Box, isOpaque: IsOpaque) {
  const corners = cubesOver(box).map(({ min }) => min);
  const sides = corners.map((corner) => {
    const joined = [0, 0, 0, 0, 0, 0];
    const seen = new Uint8Array(4096);
    for (let seed = 0; seed < 4096; seed++) {
      let touched = 0;
      for (const stack = [seed]; stack.length > 0;) {
        const at = stack.pop()!;
        const local = vec3((axis) => (at >> (4 * axis)) & 15);
        if (seen[at] || isOpaque(...vec3((axis) => corner[axis] + local[axis]))) continue;
        seen[at] = 1;
        for (let side = 0; side < 6; side++)
          if (local[side >> 1] === 15 * (side & 1)) touched |= 1 << side;
          else stack.push(at + (side & 1 ? 1 : -1) * 16 ** (side >> 1));
      }
      for (let side = 0; side < 6; side++) if ((touched >> side) & 1) joined[side] |= touched;
    }
    return joined;
  });
  return (eye: Vec3) => {
    const start = sectionAt(box, ...eye);
    const exits = new Map([[start, 63]]);
    for (const [section, mask] of exits)
      for (let side = 0; side < 6; side++) {
        const [axis, step] = [side >> 1, side & 1 ? 16 : -16];
        const corner = corners[section].with(axis, corners[section][axis] + step) as Vec3;
        const outward = step * (corners[section][axis] - corners[start][axis]) >= 0;
        if (!((mask >> side) & 1) || !outward || !boxContains(box, ...corner)) continue;
        const next = sectionAt(box, ...corner);
        exits.set(next, (exits.get(next) ?? 0) | sides[next][side ^ 1]);
      }
    return new Set(exits.keys());
  };
}

test.each([0.2, 0.45, 0.55, 0.7])('connectivity equals a voxel by voxel search, with %f opaque', (share) => {
  const isOpaque = noise(share, 16, 7);
  const exits = new Uint8Array(8 * ENTRIES);
  connectSection(opacityOf(isOpaque, [0, 0, 0]), exits);
  const slowly = Uint8Array.from(exits, (_, at) => {
    const [octant, entry] = [Math.floor(at / ENTRIES), at % ENTRIES];
    const along = (cell: number, axis: number) => (cell >> (4 * axis)) & 15;
    const isOpen = (cell: number) => !isOpaque(...vec3((axis) => along(cell, axis) ^ (15 * ((octant >> axis) & 1))));
    const cells = [...Array(4096).keys()].filter((cell) => entry === FROM_INSIDE || along(cell, entry) === 0);
    const reached = new Set(cells.filter(isOpen));
    let mask = 0;
    for (const cell of reached)
      for (let axis = 0; axis < 3; axis++)
        if (along(cell, axis) === 15) mask |= 1 << axis;
        else if (isOpen(cell + 16 ** axis)) reached.add(cell + 16 ** axis);
    return mask;
  });
  expect(exits).toEqual(slowly);
});

const caves = generated('caves', [160, 64, 160]);

test.each([
  ['rooms', generated('rooms', [96, 32, 96])],
  ['caves', caves],
  ['terrain', generated('terrain', [96, 48, 96])],
  ['dust', { box: boxOf([80, 80, 80]), isOpaque: noise(0.04, 80, 1) }],
])('in %s, no ray reaches a section that the search has not found', (_, { box, isOpaque }) => {
  const graph = graphOf(box, isOpaque);
  const random = seededRandom(3);
  for (const eye of openPlaces(box, isOpaque, 40, random)) {
    const [searched, cast] = [search(graph, eye), castRays(box, isOpaque, eye, 4000, random)];
    expect(
      [...cast.found].filter((section) => !searched.found.has(section)),
      `from ${eye.join()}`,
    ).toEqual([]);
  }
});

test("in caves it culls all that the rules of 2014 do, and the quarter more that Sodium's authors count", () => {
  const [graph, old] = [graphOf(caves.box, caves.isOpaque), searchOf2014(caves.box, caves.isOpaque)];
  let [now, then] = [0, 0];
  for (const eye of openPlaces(caves.box, caves.isOpaque, 40, seededRandom(3))) {
    const [{ found }, before] = [search(graph, eye), old(eye)];
    expect([...found].filter((section) => !before.has(section))).toEqual([]);
    now += found.size;
    then += before.size;
  }
  expect(now / then).toBeLessThan(0.75);
});

/** Sections in one layer: `#` is solid, and a letter is an open one with a name. */
function sectionPlan(plan: string) {
  const rows = plan.trim().split(/\s+/);
  const graph = graphOf(boxOf([16 * rows[0].length, 16, 16 * rows.length]), (x, _, z) => rows[z >> 4][x >> 4] === '#');
  return (eye: Vec3, meetsBox?: (...box: number[]) => boolean) =>
    [...search(graph, eye, meetsBox).found]
      .map((section) => rows.join('')[section])
      .filter((mark) => mark !== '#')
      .sort()
      .join('');
}

test('slopes stop the search round a corner that every step leads away to', () => {
  const seenFrom = sectionPlan(`
    abcd
    ###e
    ###f`);
  expect(seenFrom([8, 8, 8])).toBe('abcde');
});

test('the search ends at the frustum', () => {
  expect(sectionPlan('abcde')([40, 8, 8], (x0) => x0 >= 32 && x0 < 64)).toBe('cd');
});
