// Runs an agent and delays its stdin, to simulate a slow server: slow-pipe.js MILLISECONDS COMMAND
import { spawn } from "node:child_process";

const delay = Number(process.argv[2]);
const agent = spawn(process.argv[3], { stdio: ["pipe", "inherit", "inherit"] });
process.stdin.on("data", (bytes) => setTimeout(() => agent.stdin.write(bytes), delay));
process.stdin.on("end", () => setTimeout(() => agent.stdin.end(), delay));
