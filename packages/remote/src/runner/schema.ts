import { setTimeout as sleep } from "node:timers/promises";
import type { Database } from "../link/database.ts";
import { newConnection } from "../link/libraries.ts";
import type { Presence } from "../link/presence.ts";

const LOCK = "hashtext('piw.runners')::bigint";
const RETRY_MS = 50;

async function connectOnce(database: Database): Promise<void> {
	const connection = newConnection(database);
	await connection.connect().finally(() => connection.end());
}

/**
 * Makes the database if it is missing, and lets one runner at a time make its tables. DBOS's
 * migrations take no lock, and fail when several machines start together.
 */
export async function whileAlone(
	database: Database,
	presence: Presence,
	migrate: () => Promise<void>,
): Promise<void> {
	await connectOnce(database).catch(async (error: unknown) => {
		if (Object(error).code !== "3D000") throw error;
		const quiet = { info() {}, warn() {} };
		await database.load("./database_utils").ensurePGDatabase(database.url, quiet);
		await connectOnce(database);
	});
	await presence.joined;
	// A query that waited for the lock would hold up the indexes that its holder is building.
	const asking = `SELECT 1 WHERE pg_try_advisory_lock(${LOCK})`;
	while ((await presence.query(asking)).length === 0) await sleep(RETRY_MS);
	await migrate();
	await presence.query(`SELECT pg_advisory_unlock(${LOCK})`);
}
