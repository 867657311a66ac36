// A game server that tells each player only of what they might see, so a wall hack has nothing to show.
//
//   node pvs-server.mjs manor.voxleaf 8080
//   curl "http://127.0.0.1:8080/?player=ann&x=10&y=2.5&z=10"
import { createServer } from 'node:http';
import { openLevel } from 'voxleaf';

const [pack, port = 8080] = process.argv.slice(2);
const level = await openLevel(pack);
const players = new Map();

const boxAround = ({ position, size }) => ({
  min: position.map((value, axis) => value - size[axis] / 2),
  max: position.map((value, axis) => value + size[axis] / 2),
});

/** Moves a player, and returns the entities and the other players in their PVS. */
async function move(name, position) {
  const player = { name, type: 'player', position, size: [1, 2, 1] };
  players.set(name, player);
  const pvs = await level.pvsAt(position);
  const everyone = [...level.content.entities, ...players.values()];
  return everyone.filter((entity) => entity !== player && pvs.maySee(boxAround(entity)));
}

const server = createServer((request, response) => {
  const query = new URLSearchParams(request.url.split('?')[1]);
  const position = ['x', 'y', 'z'].map((axis) => Number.parseFloat(query.get(axis)));
  const reply = (status, body) =>
    response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body));
  if (!query.has('player') || !position.every(Number.isFinite)) reply(400, 'Give player, x, y and z');
  else
    move(query.get('player'), position).then(
      (entities) => reply(200, entities),
      (error) => reply(500, error.message),
    );
});
server.listen(port, '127.0.0.1', () => console.log(`http://127.0.0.1:${server.address().port}/`));
