// A game server whose players dig in one level. Each is told only of the entities that they might see, so a wall hack
// has nothing to show. pvs-client.mjs joins it.
//
//   node pvs-server.mjs manor.voxleaf 8080
//   curl -N "http://127.0.0.1:8080/join?player=ann"
//   curl -X POST "http://127.0.0.1:8080/move?player=ann&x=10&y=2.5&z=10"
//   curl -X POST "http://127.0.0.1:8080/dig?player=ann&x=1&y=0&z=0"
import { createServer } from 'node:http';
import { AIR, openLevel } from 'voxleaf';

const [DIG_REACH, DIG_RADIUS] = [8, 2.5];
const [pack, port = 8080] = process.argv.slice(2);
const level = await openLevel(pack);
const players = new Map();

const boxAround = ({ position, size }) => ({
  min: position.map((value, axis) => value - size[axis] / 2),
  max: position.map((value, axis) => value + size[axis] / 2),
});

/** Sends each player the entities and the other players in their PVS. Digging widens it. */
async function sendEntities() {
  for (const { entity: self, send } of players.values()) {
    const pvs = await level.pvsAt(self.position);
    const everyone = [...level.content.entities, ...Array.from(players.values(), ({ entity }) => entity)];
    send({ entities: everyone.filter((entity) => entity !== self && pvs.maySee(boxAround(entity))) });
  }
}

/** Streams lines of JSON to a player until they leave: first a snapshot, and then every delta that follows it. */
async function join(name, response) {
  const send = (message) => response.write(`${JSON.stringify(message)}\n`);
  const hasLeft = new Promise((resolve) => response.on('close', resolve));
  players.set(name, {
    send,
    entity: { name, type: 'player', position: level.content.start.position, size: [1, 2, 1] },
  });
  send({ delta: await level.snapshot() });
  const stop = level.on('delta', (delta) => send({ delta }));
  await hasLeft;
  stop();
  players.delete(name);
}

/** Players only ask to dig. The server decides what they hit, and its level is the one that changes first. */
async function dig({ position }, direction) {
  const hit = await level.raycast(position, direction, { maxDistance: DIG_REACH });
  if (hit?.door) level.setDoor(hit.door, true);
  else if (hit) await level.fillSphere(hit.point, DIG_RADIUS, AIR);
}

async function handle(request, response) {
  const { pathname, searchParams } = new URL(request.url, 'http://127.0.0.1');
  const name = searchParams.get('player');
  const vector = ['x', 'y', 'z'].map((axis) => Number.parseFloat(searchParams.get(axis)));
  const entity = players.get(name)?.entity;
  const canAct = request.method === 'POST' && entity && vector.every(Number.isFinite);
  if (pathname === '/join' && name && !entity) await join(name, response);
  else if (pathname === '/move' && canAct) entity.position = vector;
  else if (pathname === '/dig' && canAct) await dig(entity, vector);
  else return response.writeHead(400).end('Join as a new player, then post /move or /dig with player, x, y and z');
  await sendEntities();
  response.end();
}

const server = createServer((request, response) =>
  handle(request, response).catch((error) => Object.assign(response, { statusCode: 500 }).end(error.message)),
);
server.listen(port, '127.0.0.1', () => console.log(`http://127.0.0.1:${server.address().port}/`));
