// Runs an agent and delays its stdout by a fixed time.
//
//   node delay.mjs MILLISECONDS COMMAND
import { spawn } from "node:child_process";

const delay = Number(process.argv[2]);
const agent = spawn(process.argv[3], { stdio: ["inherit", "pipe", "inherit"] });
agent.stdout.on("data", (bytes) => {
  if (delay === 0) process.stdout.write(bytes);
  else setTimeout(() => process.stdout.write(bytes), delay);
});
