import { homedir } from "node:os";
import { resolve } from "node:path";

export const withHome = (path: string): string => path.replace(/^~(?=$|\/)/, homedir);

/** By Pi's own rule, for a process that has not loaded Pi. */
export function piAgentDir(): string {
	return resolve(withHome(process.env.PI_CODING_AGENT_DIR || "~/.pi/agent"));
}
