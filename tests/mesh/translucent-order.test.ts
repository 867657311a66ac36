import { expect, test } from 'vitest';
import { TranslucentOrder, type Viewpoint, comparePieces } from '../../src/mesh/translucent-order.js';
import { AXES, type Vec3, vec3 } from '../../src/voxels/box.js';
import { seededRandom } from '../../src/voxels/random.js';
import { GLASS, PANE, STONE, type TestQuad, WATER, meshScene, quadsOf, randomScene } from './scenes.js';

/** How far along a ray each quad that it meets from the front lies, in the order given. */
const hitsOf = (quads: TestQuad[], from: Vec3, direction: Vec3): number[] =>
  quads.flatMap(({ min, max, side }) => {
    const axis = side >> 1;
    const distance = (min[axis] - from[axis]) / direction[axis];
    if (distance <= 0 || direction[axis] > 0 === (side % 2 === 1)) return [];
    const point = vec3((a) => from[a] + distance * direction[a]);
    return AXES.every((a) => a === axis || (min[a] < point[a] && point[a] < max[a])) ? [distance] : [];
  });

test.each([false, true])('every ray meets translucent faces from far to near (orthographic: %s)', (orthographic) => {
  let layered = 0;
  for (let seed = 0; seed < 30; seed++) {
    const scene = randomScene(seed, [GLASS, WATER, GLASS, WATER, PANE, STONE]);
    const random = seededRandom(seed);
    const near = (margin: number) => vec3((axis) => scene.around.min[axis] - margin + random() * (9 + 2 * margin));
    const pieces = meshScene(scene).map((mesh) => ({
      box: mesh.box,
      quads: quadsOf(mesh),
      order: new TranslucentOrder(mesh),
    }));
    for (let move = 0; move < 4; move++) {
      const view = { orthographic, eye: near(3), direction: vec3(() => random() - 0.5) };
      pieces.sort((a, b) => comparePieces(scene.tree, view, a.box, b.box));
      const drawn = pieces.flatMap(({ quads, order }) => Array.from(order.sortedFor(view), (quad) => quads[quad]));
      for (let ray = 0; ray < 25; ray++) {
        const target = near(-1);
        const direction = orthographic ? view.direction : vec3((axis) => target[axis] - view.eye[axis]);
        const from = orthographic ? vec3((axis) => target[axis] - 1000 * direction[axis]) : view.eye;
        const hits = hitsOf(drawn, from, direction);
        expect(hits, `seed ${seed}`).toEqual(hits.toSorted((a, b) => b - a));
        if (hits.length > 1) layered++;
      }
    }
  }
  expect(layered).toBeGreaterThan(500);
});

test('the order depends neither on earlier views nor on which other pieces are drawn', () => {
  const scene = randomScene(5, [GLASS, WATER]);
  const pieces = meshScene(scene);
  const from = (eye: Vec3): Viewpoint => ({ orthographic: false, eye, direction: [0, 0, 0] });
  const view = from([-1.5, 0, 2]);
  const order = (some: typeof pieces) => some.toSorted((a, b) => comparePieces(scene.tree, view, a.box, b.box));
  const some = pieces.filter((_, index) => index % 3 > 0).reverse();
  expect(some.length).toBeGreaterThan(2);
  expect(order(some)).toEqual(order(pieces).filter((piece) => some.includes(piece)));
  for (const mesh of pieces) {
    const used = new TranslucentOrder(mesh);
    used.sortedFor(from([40, -40, 40]));
    expect(used.sortedFor(view)).toEqual(new TranslucentOrder(mesh).sortedFor(view));
  }
});
