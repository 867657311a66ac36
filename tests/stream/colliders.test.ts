import RAPIER from '@dimforge/rapier3d-compat';
import { expect, test } from 'vitest';
import type { Box } from '../../src/voxels/box.js';
import { aim, cameraAt, drive } from '../three/driver.js';
import { KITCHEN, VAULT, bakeHouse, house } from '../three/house.js';

const { k, h, v } = house.places;

test('colliders come and go with leaves, and all go when the feed stops', async () => {
  const { world, run, network } = await drive(await bakeHouse(), { speed: 0, unloadDelay: 0 });
  const held = new Map<Box[], number>();
  const stop = await network.during(
    world.streamColliders((boxes, leaf) => {
      held.set(boxes, leaf);
      return () => held.delete(boxes);
    }),
  );
  const has = () => [KITCHEN, VAULT].map((leaf) => [...held.values()].includes(leaf));
  expect(has()).toEqual([true, false]);
  await run(1500, cameraAt(v, h), 100);
  expect(has()).toEqual([false, true]);
  stop();
  await run(600, cameraAt(k, h), 100);
  expect(held.size).toBe(0);
});

test('the Rapier recipe: a ball rests on the floor, stops at a closed door, and falls into a new pit', async () => {
  const { world, run, network } = await drive(await bakeHouse());
  await RAPIER.init();
  const physics = new RAPIER.World({ x: 0, y: -20, z: 0 });

  await network.during(
    world.streamColliders((boxes) => {
      const body = physics.createRigidBody(RAPIER.RigidBodyDesc.fixed());
      for (const { min, max } of boxes) {
        const [x, y, z] = min.map((low, axis) => (max[axis] - low) / 2);
        physics.createCollider(
          RAPIER.ColliderDesc.cuboid(x, y, z).setTranslation(min[0] + x, min[1] + y, min[2] + z),
          body,
        );
      }
      return () => physics.removeRigidBody(body);
    }),
  );

  const ball = physics.createRigidBody(RAPIER.RigidBodyDesc.dynamic().setTranslation(...h));
  physics.createCollider(RAPIER.ColliderDesc.ball(0.4), ball);
  const roll = (steps: number) => {
    for (let step = 0; step < steps; step++) {
      ball.setLinvel({ x: 4, y: ball.linvel().y, z: 0 }, true);
      physics.step();
    }
    const { x, y } = ball.translation();
    return [x, y].map((value) => Math.round(10 * value) / 10);
  };
  expect(roll(180)).toEqual([23.6, 1.4]);
  await run(100, cameraAt(k, h));
  world.setDoor('cellar', true);
  expect(roll(10)).toEqual([23.6, 1.4]);
  await run(500, cameraAt(k, h));
  expect(roll(300)).toEqual([35.6, 1.4]);
  await network.during(world.level.fillBox({ min: [34, 0, 5], max: [36, 1, 9] }, 0));
  await run(100, aim(cameraAt(k, h), h, v));
  expect(roll(90)[1]).toBeLessThan(-1);
});
