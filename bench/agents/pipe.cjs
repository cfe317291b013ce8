// Relays stdio to the test's in-process mock agent, so that no conversation waits for the SDK to load.
const socket = require("node:net").connect(process.argv[2]);
process.stdin.pipe(socket).pipe(process.stdout);
socket.on("close", () => process.exit()).on("error", () => process.exit());
