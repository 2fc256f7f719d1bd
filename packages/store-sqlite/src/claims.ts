import type { Connection } from "./connection.ts";
import { StoreError } from "./errors.ts";
import { endProcessGroup, identify, isClaimed } from "./liveness.ts";
import { findNestedRuns, findRun } from "./queries.ts";
import { leaveRun } from "./resources.ts";
import type { RunIdentity, RunRow } from "./rows.ts";

/** The right to write one run. Every commit proves its fence and its revision. */
export interface Claim {
	readonly id: number;
	readonly runId: string;
	readonly fence: number;
	/** The store advances this with each commit. */
	revision: number;
}

let self: string | undefined;

export function thisProcess(): string {
	self ??= identify(process.pid);
	if (!self) throw new StoreError("io", "Cannot tell this process's start time to claim a run.");
	return self;
}

export function insertRun(connection: Connection, run: RunIdentity): Claim {
	const { lastInsertRowid } = connection
		.prepare(
			`INSERT INTO runs (run_id, workflow, kind, title, conversation_id, parent_run_id, relation,
				nested_key, dry_run, item_limit, created_at, owner)
			VALUES (@runId, @workflow, @kind, @title, @conversationId, @parentRunId, @relation,
				@nestedKey, @dryRun, @itemLimit, @createdAt, @owner)`,
		)
		.run({ ...run, itemLimit: run.itemLimit ?? null, owner: thisProcess() });
	return { id: Number(lastInsertRowid), runId: run.runId, fence: 1, revision: 0 };
}

export function requireRun(connection: Connection, runId: string): RunRow {
	const run = findRun(connection, runId);
	if (!run) throw new StoreError("run_not_found", `There is no run ${runId}.`);
	return run;
}

export function requireUnclaimed(run: RunRow, now: number): void {
	if (!isClaimed(run, now)) return;
	const { pid }: { pid: number } = JSON.parse(run.owner as string);
	throw new StoreError("claimed", `Run ${run.runId} is already being run by process ${pid}.`);
}

export function claimLost({ runId }: Claim): StoreError {
	return new StoreError("claim_lost", `This process no longer owns run ${runId}.`);
}

/** A nested run is its parent's owner's to start, and so not an owner's that has been replaced. */
export function requireFence(connection: Connection, claim: Claim): void {
	if (findRun(connection, claim.runId)?.fence !== claim.fence) throw claimLost(claim);
}

export function takeClaim(connection: Connection, run: RunRow, leaseUntil: number): Claim {
	evict(connection, run);
	connection
		.prepare("UPDATE runs SET owner = ?, lease_until = ? WHERE id = ?")
		.run(thisProcess(), leaseUntil, run.id);
	return { id: run.id, runId: run.runId, fence: run.fence + 1, revision: run.revision };
}

/** Shuts the last owner out of a run and the runs nested in it, and clears away what it left. */
function evict(connection: Connection, { id, runId }: Pick<RunRow, "id" | "runId">): void {
	connection.prepare("UPDATE runs SET fence = fence + 1, owner = NULL WHERE id = ?").run(id);
	connection.prepare("DELETE FROM control_requests WHERE run = ?").run(id);
	const groups = connection.all<{ pid: number; leader: string }>(
		"DELETE FROM process_groups WHERE run = ? RETURNING pid, leader",
		id,
	);
	for (const { pid, leader } of groups) endProcessGroup(pid, leader);
	for (const child of findNestedRuns(connection, runId)) evict(connection, child);
}

export function releaseClaim(connection: Connection, claim: Claim): void {
	connection
		.prepare("UPDATE runs SET owner = NULL WHERE id = ? AND fence = ?")
		.run(claim.id, claim.fence);
}

/** Completes a waiting run in favour of its continuation. Only the first caller succeeds. */
export function handOver(connection: Connection, parentRunId: string, child: RunIdentity): void {
	const parent = connection.get<{ id: number; seq: number }>(
		`UPDATE runs SET status = 'completed', reason = NULL, continued_by = ?, updated_at = ?,
			revision = revision + 1, last_seq = last_seq + 1
		WHERE run_id = ? AND status = 'waiting' RETURNING id, last_seq AS seq`,
		child.runId,
		child.createdAt,
		parentRunId,
	);
	if (!parent) {
		throw new StoreError("already_continued", `Run ${parentRunId} is no longer waiting.`);
	}
	leaveRun(connection, requireRun(connection, parentRunId), child.runId);
	connection
		.prepare("INSERT INTO events VALUES (?, ?, ?, 'run_continued', NULL, NULL, ?)")
		.run(parent.id, parent.seq, child.createdAt, JSON.stringify({ continuedBy: child.runId }));
}
