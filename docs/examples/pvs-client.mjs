// A player of pvs-server.mjs, for a browser or for Node.
//
//   const level = await openLevel('manor.voxleaf', { edits: false }); // The server saves the edits.
//   const player = await joinGame('http://127.0.0.1:8080/', 'ann', level);
//   await player.move([10, 2.5, 10]);
//   await player.dig([1, 0, 0]);

/** Keeps a level the same as the server's, and `entities` current. `closed` rejects if that fails: then join again. */
export async function joinGame(server, name, level) {
  const leaving = new AbortController();
  async function ask(method, path, query) {
    const url = new URL(`${path}?${new URLSearchParams({ player: name, ...query })}`, server);
    const response = await fetch(url, { method, signal: leaving.signal });
    if (!response.ok) throw new Error(await response.text());
    return response;
  }

  async function follow(body) {
    const reader = body.pipeThrough(new TextDecoderStream()).getReader();
    for (let rest = '', part; !(part = await reader.read()).done;) {
      const lines = (rest + part.value).split('\n');
      rest = lines.pop();
      for (const { delta, entities } of lines.map((line) => JSON.parse(line)))
        if (delta) await level.applyDelta(delta);
        else player.entities = entities;
    }
  }

  const player = {
    entities: [],
    move: ([x, y, z]) => ask('POST', 'move', { x, y, z }),
    dig: ([x, y, z]) => ask('POST', 'dig', { x, y, z }),
    leave: () => leaving.abort(),
    closed: follow((await ask('GET', 'join')).body)
      .catch((error) => leaving.signal.aborted || Promise.reject(error))
      .finally(() => leaving.abort()),
  };
  return player;
}
