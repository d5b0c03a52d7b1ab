// Plays one match through the official SignalR client, dropping every piece where it spawns.
//
//   node client.js [HUB_URL] [CODE]
//
// With a code it joins that lobby and waits for the host. Without one it opens a lobby and plays alone.
import signalR from '@microsoft/signalr';

const [url = 'http://localhost:5080/hub', code] = process.argv.slice(2);
const hub = new signalR.HubConnectionBuilder().withUrl(url).configureLogging(signalR.LogLevel.None).build();
let dropping;

// Handlers are blocks: SignalR would take a returned value for an answer to the server.
hub.on('MatchState', (state) => {
  if (state.phase === 'running') dropping ??= setInterval(() => hub.send('Input', 'HardDrop'), 100);
});
hub.on('LobbyUpdated', (lobby) => {
  if (lobby.phase !== 'waiting' || !dropping) return;
  for (const { place, name, score } of lobby.lastResults ?? []) console.log(`${place}. ${name}: ${score} points`);
  hub.off('LobbyUpdated');
  clearInterval(dropping);
  hub.stop();
});
hub.onclose(() => clearInterval(dropping));

try {
  await hub.start();
  const { lobby } = await (code ? hub.invoke('JoinLobby', code, 'Example') : hub.invoke('CreateLobby', 'Example'));
  console.log(`In lobby ${lobby.code}`);
  if (!code) await hub.invoke('StartGame');
} catch (error) {
  console.error(error.message.split('HubException: ').at(-1));
  process.exitCode = 1;
  await hub.stop();
}
