import { growBox } from 'voxleaf';
import { HALF_PARK, type House } from './house.js';
import { FULL_FLOORS, HALF_COURT, HALF_WIDTH, STOREY, trackStart } from './plan.js';
import { kindOf } from './room-kinds.js';

const CELLAR_GLOOM = { color: '#1c130e', near: 12, far: 110 };

type Span = [from: number, to: number];

/**
 * Each room is a named leaf. So is each part of the open air: all of it sees much the same windows, and small leaves
 * there would make the bake several times slower and hide little.
 */
export function nameLeaves({ rooms, lists }: House): void {
  const counts = new Map<string, number>();
  const numbered = (name: string): string => `${name} ${counts.set(name, (counts.get(name) ?? 0) + 1).get(name)}`;
  for (const room of rooms)
    lists.leaves.push({
      name: numbered(kindOf(room).name),
      ...growBox(room.box, 1),
      fog: room.floor < 0 ? CELLAR_GLOOM : undefined,
    });

  const outdoors = (name: string, x: Span, y: Span, z: Span): void => {
    lists.leaves.push({ name: numbered(name), min: [x[0], y[0], z[0]], max: [x[1], y[1], z[1]] });
  };
  const [bottom, eaves, top] = [-STOREY - 1, FULL_FLOORS * STOREY - 1, 9 * STOREY];
  const [court, house, betweenTowers] = [HALF_COURT, HALF_WIDTH, -trackStart(1)].map((half): Span => [-half, half]);
  const glassHouse: Span = [-HALF_COURT, trackStart(4)];
  outdoors('courtyard', court, [-1, eaves], [glassHouse[1], HALF_COURT]);
  outdoors('courtyard', court, [STOREY - 1, eaves], glassHouse);
  outdoors('roof', betweenTowers, [eaves, top], house);
  for (const side of [-1, 1]) {
    const mirrored = (from: number, to: number): Span => (side > 0 ? [from, to] : [-to, -from]);
    outdoors('courtyard', mirrored(trackStart(7), HALF_COURT), [-1, STOREY - 1], glassHouse);
    outdoors('roof', mirrored(betweenTowers[1], HALF_WIDTH), [eaves, top], betweenTowers);
    outdoors('park', mirrored(HALF_WIDTH, HALF_PARK), [bottom, top], [-HALF_PARK, HALF_PARK]);
    outdoors('park', house, [bottom, top], mirrored(HALF_WIDTH, HALF_PARK));
  }
}
