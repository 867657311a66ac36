import { type Level, type Vec3, boxContains, growBox, seededRandom, vec3 } from 'voxleaf';
import { Body, Collider, NO_INTENT, tourPath } from 'voxleaf/three';
import { standingPlace } from './places.js';
import { FRAME_MS, type Pose, openDoors } from './pose.js';
import { repeat } from './statistics.js';

const FRAME_SECONDS = FRAME_MS / 1000;

/** The walker sprints at this many body heights a second. */
const SPRINT_SPEED = 4.56;

/** The walker turns by at most this many radians a frame. */
const TURN = 0.12;

const HEADINGS_TRIED = 24;
const VIEWS_A_WALK = 5;
const FRAMES_BETWEEN_VIEWS = 20;

/** Spreads camera poses over a level: along its tour if it has one, or else along short runs from seeded places. */
export async function views(level: Level, count: number, seed: number): Promise<Pose[]> {
  const { tour, start } = level.content;
  if (tour.length > 1) {
    const path = tourPath(tour, start.height);
    const phase = seededRandom(seed)();
    return Array.from({ length: count }, (_, view) => path.at((path.duration * (view + phase)) / count));
  }
  const runs = await sprints(level, Math.ceil(count / VIEWS_A_WALK), VIEWS_A_WALK * FRAMES_BETWEEN_VIEWS, seed);
  return runs
    .flat()
    .filter((_, frame) => frame % FRAMES_BETWEEN_VIEWS === 0)
    .slice(0, count);
}

/** Records sprints as one pose a frame. Each starts at a seeded place on the level's tour, or else in the level. */
export function sprints(level: Level, count: number, frames: number, seed: number): Promise<Pose[][]> {
  const { tour, start } = level.content;
  const random = seededRandom(seed);
  openDoors(level);
  return repeat(count, async () => {
    if (tour.length < 2) return sprint(level, await standingPlace(level, random), frames, random);
    const path = tourPath(tour, SPRINT_SPEED * start.height);
    const from = random() * Math.max(0, path.duration - frames * FRAME_SECONDS);
    return Array.from({ length: frames }, (_, frame) => path.at(from + frame * FRAME_SECONDS));
  });
}

/** Steers the real walker along long lines of sight, which lead it through doorways and along tunnels. */
async function sprint(level: Level, from: Vec3, frames: number, random: () => number): Promise<Pose[]> {
  const body = new Body(new Collider(level.collision), level.content.start.height);
  body.teleport(from);
  body.yaw = 2 * Math.PI * random();
  let course = { yaw: body.yaw, frames: 0 };
  return repeat(frames, async () => {
    await level.load(growBox(body.box, 2 * body.height));
    const turn = wrapAngle(course.yaw - body.yaw);
    const onCourse = Math.abs(turn) < TURN;
    const blocked = onCourse && Math.hypot(body.velocity[0], body.velocity[2]) < body.height / 4;
    const forward = Number(Math.abs(turn) < 4 * TURN && !isAtEdge(level, body));
    body.advance(FRAME_SECONDS, { ...NO_INTENT, forward, sprint: true, turn: Math.max(-TURN, Math.min(TURN, turn)) });
    course.frames -= blocked ? 20 : Number(onCourse);
    if (course.frames <= 0) course = await chooseCourse(level, body, random);
    const { eye } = body;
    const heading = headingOf(body.yaw);
    return { position: eye, lookAt: vec3((axis) => eye[axis] + heading[axis] - (axis === 1 ? 0.1 : 0)) };
  });
}

async function chooseCourse(level: Level, body: Body, random: () => number): Promise<{ yaw: number; frames: number }> {
  const maxDistance = 20 * body.height;
  let best = { yaw: 0, score: -1, distance: 0 };
  for (let tried = 0; tried < HEADINGS_TRIED; tried++) {
    const turn = Math.PI * (2 * random() - 1);
    const hit = await level.raycast(body.eye, headingOf(body.yaw + turn), { maxDistance });
    const distance = hit?.distance ?? maxDistance;
    // The longest line of sight is often the way back, so the score favours going ahead.
    const score = distance * (1.5 + Math.cos(turn)) * (0.5 + random());
    if (score > best.score) best = { yaw: body.yaw + turn, score, distance };
  }
  return { yaw: best.yaw, frames: (0.7 * best.distance) / (SPRINT_SPEED * body.height * FRAME_SECONDS) };
}

/** Says whether the body is about to run off the level. */
function isAtEdge({ bounds }: Level, { position, yaw, height }: Body): boolean {
  const [dx, , dz] = headingOf(yaw);
  return !boxContains(bounds, position[0] + height * dx, bounds.min[1], position[2] + height * dz);
}

const headingOf = (yaw: number): Vec3 => [-Math.sin(yaw), 0, -Math.cos(yaw)];

const wrapAngle = (angle: number): number => angle - 2 * Math.PI * Math.round(angle / (2 * Math.PI));
