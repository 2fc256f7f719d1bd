import { type ChildProcess, execFileSync, spawn } from "node:child_process";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { chownSync, existsSync, globSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { fileURLToPath } from "node:url";

/** Where `scripts/run demo-runners` puts conda-forge's build, if the system has none. */
export const PRIVATE_POSTGRES: string = fileURLToPath(
	new URL("../../../.toolchain/postgresql", import.meta.url),
);

/** A PostgreSQL server of its own, on loopback, with a random port and password. */
export interface Postgres {
	password: string;
	urlOf(database: string): string;
	/** Gives the rows as `psql` prints them. */
	query(database: string, sql: string): string;
	/** As a crash would. `start` brings it back with its data. */
	stop(): Promise<void>;
	start(): Promise<void>;
	/** Stops it, and removes its files. */
	close(): Promise<void>;
}

export function findPostgres(): string | undefined {
	return [
		...globSync("/usr/lib/postgresql/*/bin").sort().reverse(),
		...(process.env.PATH ?? "").split(delimiter),
		join(PRIVATE_POSTGRES, "bin"),
	].find((folder) => existsSync(join(folder, "initdb")));
}

async function freePort(): Promise<number> {
	const server = createServer().listen(0, "127.0.0.1");
	await once(server, "listening");
	const { port } = server.address() as AddressInfo;
	await once(server.close(), "close");
	return port;
}

export async function startPostgres(): Promise<Postgres> {
	const bin = findPostgres();
	if (!bin) throw new Error("There is no PostgreSQL server. Install Debian's postgresql.");
	const cwd = mkdtempSync(join(tmpdir(), "piw-postgres-"));
	const [data, passwordFile] = [join(cwd, "data"), join(cwd, "password")];
	const password = randomBytes(12).toString("hex");
	const port = await freePort();
	// It refuses to run as root.
	const user = process.getuid?.() === 0 ? { uid: 65534, gid: 65534 } : undefined;
	const options = { cwd, ...user, env: { PATH: process.env.PATH, LC_ALL: "C" } };
	writeFileSync(passwordFile, password, { mode: 0o644 });
	if (user) chownSync(cwd, user.uid, user.gid);
	const setup = ["-U", "piw", "-A", "scram-sha-256", "--pwfile", passwordFile, "-E", "UTF8"];
	execFileSync(join(bin, "initdb"), ["-D", data, "--no-sync", ...setup], {
		...options,
		stdio: "pipe",
	});

	let server: ChildProcess | undefined;
	const stopAtExit = (): unknown => server?.kill("SIGQUIT");
	const postgres: Postgres = {
		password,
		urlOf: (database) => `postgres://piw:${password}@127.0.0.1:${port}/${database}`,
		query: (database, sql) =>
			execFileSync(join(bin, "psql"), ["-XAtc", sql, postgres.urlOf(database)])
				.toString()
				.trim(),
		async start() {
			const args = ["-D", data, "-h", "127.0.0.1", "-p", String(port), "-k", ""];
			const started = spawn(join(bin, "postgres"), args, { ...options, detached: true });
			server = started;
			let log = "";
			await new Promise((resolve, reject) => {
				started.once("exit", () => reject(new Error(`PostgreSQL did not start:\n${log}`)));
				started.stderr.on("data", (text) => {
					log = (log + text).slice(-10_000);
					if (log.includes("ready to accept connections")) resolve(undefined);
				});
			});
		},
		async stop() {
			const running = server;
			server = undefined;
			if (running?.kill("SIGQUIT")) await once(running, "exit");
		},
		async close() {
			process.off("exit", stopAtExit);
			await postgres.stop();
			rmSync(cwd, { recursive: true, force: true });
		},
	};
	process.on("exit", stopAtExit);
	await postgres.start();
	return postgres;
}
