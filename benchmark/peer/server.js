// node peer/server.js PORT [DATABASE_URL]
import { createRequire } from "node:module";
import { zombieDice } from "./game.js";

const require = createRequire(import.meta.url);
const { Server, Origins } = require("boardgame.io/server");
const { PostgresStore } = require("bgio-postgres");

const [port, databaseUrl] = process.argv.slice(2);
// As many connections as a Game Night process may open; the library's default is five.
const db = databaseUrl && new PostgresStore(databaseUrl, { logging: false, pool: { max: 12 } });
const server = Server({ games: [zombieDice], origins: [Origins.LOCALHOST], db });
await server.run({ port: { port: Number(port), host: "127.0.0.1" } });
