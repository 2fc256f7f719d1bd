import { thisProcess } from "./claims.ts";
import type { Connection } from "./connection.ts";
import type { GroupCommit } from "./group-commit.ts";
import { stateOf } from "./liveness.ts";

/** Longer than any delivery takes. A process that dies loses its notices at once. */
const LEASE_MS = 120_000;

/** An event that a person has yet to be told of. */
export interface NoticeRow {
	run: number;
	runId: string;
	seq: number;
	/** The deliveries that were begun before this one. */
	tries: number;
}

/** A notice is committed with its event, and is at first its writer's to deliver. */
export function insertNotice(connection: Connection, run: number, seq: number): void {
	connection
		.prepare("INSERT INTO notices VALUES (?, ?, 0, ?, ?)")
		.run(run, seq, thisProcess(), Date.now() + LEASE_MS);
}

/** A notice stays until it is settled, so a crash in between repeats it and never loses it. */
export class Notices {
	readonly #connection: Connection;
	readonly #writes: GroupCommit;

	constructor(connection: Connection, writes: GroupCommit) {
		this.#connection = connection;
		this.#writes = writes;
	}

	/** Those that no live process is delivering, oldest first. */
	due(): NoticeRow[] {
		// A host that delivers none may have left thousands, and a look at a process is slow.
		const alive = this.#connection
			.all<{ owner: string }>("SELECT DISTINCT owner FROM notices")
			.flatMap(({ owner }) => (stateOf(owner) === "dead" ? [] : owner));
		return this.#connection.all<NoticeRow>(
			`SELECT run, run_id AS runId, seq, tries FROM notices JOIN runs ON runs.id = run
			WHERE (tries = 0 AND notices.owner = ?) OR notices.lease_until <= ?
				OR notices.owner NOT IN (SELECT value FROM json_each(?))
			ORDER BY run, seq`,
			thisProcess(),
			Date.now(),
			JSON.stringify(alive),
		);
	}

	/** False if another process was quicker. */
	take({ run, seq, tries }: NoticeRow): Promise<boolean> {
		const sql = `UPDATE notices SET tries = tries + 1, owner = ?, lease_until = ?
			WHERE run = ? AND seq = ? AND tries = ?`;
		return this.#writes.enqueue(
			() =>
				this.#connection.prepare(sql).run(thisProcess(), Date.now() + LEASE_MS, run, seq, tries)
					.changes > 0,
		);
	}

	settle(notices: readonly NoticeRow[]): Promise<void> {
		const sql = "DELETE FROM notices WHERE run = ? AND seq = ?";
		return this.#writes.enqueue(() => {
			for (const { run, seq } of notices) this.#connection.prepare(sql).run(run, seq);
		});
	}
}
