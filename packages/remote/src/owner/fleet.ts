import { type Database, RunnersError } from "../link/database.ts";
import { newClient, newConnection } from "../link/libraries.ts";
import { PRESENT } from "../link/presence.ts";
import { type Card, PROTOCOL } from "../link/protocol.ts";

export const CARDS = `SELECT id, card FROM piw.runners WHERE id IN (${PRESENT})`;

export interface Fleet {
	runners: (Pick<Card, "name" | "slots" | "labels"> & {
		/** The tasks that it has. */
		load: number;
		state: "ready" | "draining" | "incompatible";
		unconfined: boolean;
	})[];
	/** The tasks that no runner has taken yet. */
	waiting: number;
}

/** Before the first runner has started, there is no such database, schema or table. */
export const isUnprepared = (error: unknown): boolean =>
	/^(3D000|3F000|42P01)$/.test(Object(error).code);

export async function listRunners(database: Database): Promise<Fleet> {
	const connection = newConnection(database);
	const client = await newClient(database, 1);
	try {
		await connection.connect();
		const { rows } = await connection.query<{ id: number; card: Card }>(CARDS);
		const stays = await client.listQueuedWorkflows({ loadInput: false, loadOutput: false });
		const byRunner = Map.groupBy(stays, (stay) => stay.status === "PENDING" && stay.executorId);
		const runners = rows.map(({ id, card }): Fleet["runners"][number] => ({
			name: card.name,
			slots: card.slots,
			load: byRunner.get(String(id))?.length ?? 0,
			labels: card.labels,
			state: card.protocol !== PROTOCOL ? "incompatible" : card.isDraining ? "draining" : "ready",
			unconfined: card.isUnconfined,
		}));
		return {
			runners: runners.sort((a, b) => a.name.localeCompare(b.name, "en", { numeric: true })),
			waiting: byRunner.get(false)?.length ?? 0,
		};
	} catch (error) {
		if (isUnprepared(error)) return { runners: [], waiting: 0 };
		throw new RunnersError(`PostgreSQL at ${database.shown}: ${database.describe(error)}`);
	} finally {
		await Promise.allSettled([connection.end(), client.destroy()]);
	}
}
