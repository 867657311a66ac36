import { InstancedMesh, Matrix4, Vector3 } from 'three';
import type { Vec3 } from 'voxleaf';
import { Body, Collider, NO_INTENT, type VoxelWorld } from 'voxleaf/three';
import { SKELETON } from './models.js';

const HEIGHT = 3.4;
const [BITE_REACH, SWORD_REACH] = [2.5, 6];

interface Skeleton {
  body: Body;
  isAwake: boolean;
}

/** All the skeletons of a floor are one instanced mesh. Each stands still until the player has seen it. */
export class Skeletons {
  readonly mesh: InstancedMesh;
  readonly alive = new Set<Skeleton>();

  constructor(
    private readonly world: VoxelWorld,
    places: Vec3[],
  ) {
    this.mesh = new InstancedMesh(SKELETON.geometry, SKELETON.materials, places.length);
    world.add(this.mesh);
    // The world draws only the instances that can be seen, and lights each as the voxels around it are lit.
    world.addObject(this.mesh, { lit: true });
    for (const place of places) {
      const body = new Body(new Collider(world.level.collision), HEIGHT);
      body.teleport(place);
      this.alive.add({ body, isAwake: false });
    }
  }

  /** Moves those that are awake towards the player. Returns how many are near enough to bite. */
  update(seconds: number, time: number, player: Body): number {
    let biting = 0;
    this.mesh.count = 0;
    for (const skeleton of this.alive) {
      const { body, isAwake } = skeleton;
      const index = this.mesh.count++;
      const toPlayer = new Vector3(...player.position).sub(new Vector3(...body.position));
      const isHunting = isAwake && this.world.level.peekLineOfSight(body.eye, player.eye);
      if (isHunting) {
        const isNear = toPlayer.length() < BITE_REACH;
        body.yaw = Math.atan2(-toPlayer.x, -toPlayer.z);
        body.advance(seconds, { ...NO_INTENT, forward: isNear ? 0 : 0.4 });
        biting += Number(isNear);
      }
      const sway = isHunting ? 0.2 * Math.sin(9 * time + index) : 0;
      const pose = new Matrix4().makeRotationY(body.yaw + Math.PI + sway).setPosition(...body.position);
      this.mesh.setMatrixAt(index, pose);
      skeleton.isAwake ||= this.world.isInView(this.mesh, index);
    }
    this.mesh.instanceMatrix.needsUpdate = true;
    return biting;
  }

  /** Slays those that are within reach and in front of the player. */
  strike(player: Body): void {
    const ahead = new Vector3(-Math.sin(player.yaw), 0, -Math.cos(player.yaw));
    for (const skeleton of this.alive) {
      const offset = new Vector3(...skeleton.body.position).sub(new Vector3(...player.position));
      const isInReach = offset.length() < SWORD_REACH && offset.angleTo(ahead) < 0.8;
      if (isInReach && this.world.level.peekLineOfSight(player.eye, skeleton.body.eye)) this.alive.delete(skeleton);
    }
  }

  dispose(): void {
    this.mesh.dispose();
    this.mesh.geometry.dispose();
  }
}
