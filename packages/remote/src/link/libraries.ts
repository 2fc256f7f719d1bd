import type * as Dbos from "@dbos-inc/dbos-sdk";
import type * as Receivers from "@dbos-inc/dbos-sdk/eventreceiver";
import type { Client } from "pg";
import { type Database, DBOS } from "./database.ts";

// DBOS and its PostgreSQL driver. No type of theirs may reach this package's entry, since few have them.

const CONNECT_TIMEOUT_MS = 10_000;
const RETRY_SECONDS = { initialBackoffSec: 0.25, maxBackoffSec: 2 };

const SHARED = {
	systemDatabaseSchemaName: "piw",
	// Its way of setting this makes the driver print a warning, so `sharedSettings` uses the URL.
	systemDatabaseIdleTransactionTimeoutMs: 0,
	// DBOS's own refuses keys such as "constructor", which a model may put in a call.
	serializer: {
		name: (): string => "piw_json",
		stringify: (value: unknown): string => JSON.stringify(value ?? null),
		parse: (text: string | null | undefined): unknown => JSON.parse(text ?? "null"),
	},
	// It would write into Pi's screen, and what matters of it reaches us as errors.
	logger: { info() {}, debug() {}, warn() {}, error() {} },
};

/** The settings of DBOS that owners and runners share. */
export function sharedSettings(database: Database): typeof SHARED & { systemDatabaseUrl: string } {
	const url = new URL(database.url);
	// A machine that is lost in a transaction must not keep the others from its rows.
	url.searchParams.set("idle_in_transaction_session_timeout", "10000");
	return { ...SHARED, systemDatabaseUrl: url.href };
}

export function dbosOf({ load }: Database): typeof Dbos {
	// It has no setting for this, and would stay away for up to 90 s after an outage is over.
	Object.assign(load("./utils").dbRetryConfig, RETRY_SECONDS);
	return load(DBOS);
}

export const receiversOf = ({ load }: Database): typeof Receivers => load(`${DBOS}/eventreceiver`);

/** Its errors reach whoever has a query open. */
export function newConnection({ load, url }: Database): Client {
	const pg: { Client: typeof Client } = load("pg");
	const connection = new pg.Client({
		connectionString: url,
		application_name: "piw",
		connectionTimeoutMillis: CONNECT_TIMEOUT_MS,
		query_timeout: CONNECT_TIMEOUT_MS,
	});
	return connection.on("error", () => {});
}

export function newClient(database: Database, poolSize: number): Promise<Dbos.DBOSClient> {
	return dbosOf(database).DBOSClient.create({
		...sharedSettings(database),
		systemDatabasePoolSize: poolSize,
	});
}

/**
 * DBOS deletes a workflow's payloads before it locks the workflow, so what a runner writes in between
 * would stay for ever. Cancelling first waits for a write under way, and refuses all later ones.
 */
export async function removeWorkflows(
	dbos: Pick<Dbos.DBOSClient, "cancelWorkflows" | "deleteWorkflows">,
	ids: string[],
): Promise<void> {
	await dbos.cancelWorkflows(ids);
	await dbos.deleteWorkflows(ids);
}
