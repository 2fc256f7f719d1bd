import { readdirSync, readFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import type { Database } from "../link/database.ts";

// Whoever has the database's password can run commands on every runner, so no command may find it.

/** Takes it out of this process's command line, which any process can read, and out of its children's variables. */
export function forgetPassword({ secrets }: Database): void {
	process.title = "piw runner";
	for (const [name, value = ""] of Object.entries(process.env)) {
		if (name === "PIW_RUNNERS_URL" || isUrlWith(secrets, value)) delete process.env[name];
	}
}

const isUrlWith = (secrets: string[], text: string): boolean =>
	secrets.some((secret) => text.includes(`:${secret}@`) || text.includes(`password=${secret}`));

function commandLineOf(pid: string): string {
	try {
		return readFileSync(`/proc/${pid}/cmdline`, "utf8");
	} catch {
		return "";
	}
}

/** Where it may still be read. A shell or `npx` that started a runner keeps the URL among its arguments. */
export function pathsWithPassword({ secrets }: Database): string[] {
	const pids = process.platform === "linux" ? readdirSync("/proc").filter(Number) : [];
	return [
		process.env.PGPASSFILE || join(homedir(), ".pgpass"),
		...pids.filter((pid) => isUrlWith(secrets, commandLineOf(pid))).map((pid) => `/proc/${pid}`),
	];
}
