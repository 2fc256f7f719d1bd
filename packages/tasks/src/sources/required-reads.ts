import { messageOf, type PlanContext, TaskError } from "@piw/engine";
import { untrustedText } from "../values/text.ts";
import { type LedgerRow, type ReadRequest, readArtifact } from "./artifact-tool.ts";
import type { ReadRule, SourceSet } from "./source-set.ts";

export const REQUIRED_READS_MISSING = "required_reads_missing";

function requestFor({ source, artifact, path, maxItems, maxChars }: ReadRule): ReadRequest {
	return { source, artifact, path, maxItems, maxChars };
}

export function describeRead(rule: ReadRule): string {
	const call = JSON.stringify({ action: "read", ...requestFor(rule) });
	if (rule.count === undefined) return call;
	return `${call}, exactly ${rule.count === 1 ? "once" : `${rule.count} times`}`;
}

function satisfies(row: LedgerRow, rule: ReadRule, sources: SourceSet): boolean {
	return (
		row.specId === sources.find(rule.source)?.task.key &&
		row.artifact === rule.artifact &&
		(["path", "maxItems", "maxChars"] as const).every(
			(key) => (rule[key] ?? row[key]) === row[key],
		) &&
		row.returnedBytes >= (rule.minReturnedBytes ?? 0) &&
		!row.truncated
	);
}

/**
 * The reads that a task must make. A stage that supplied no source, because of its `when` or an
 * empty fan-out, asks for none. A read that cannot succeed fails the task before it costs anything.
 */
export function readsDue(
	context: Pick<PlanContext, "artifacts">,
	rules: readonly ReadRule[],
	sources: SourceSet,
): ReadRule[] {
	const due = rules.filter(
		({ source }) =>
			sources.find(source) || sources.list.some(({ task }) => source.startsWith(`${task.group}.`)),
	);
	for (const rule of due) {
		const refuse = (why: string): TaskError =>
			new TaskError(
				REQUIRED_READS_MISSING,
				`The required read ${describeRead(rule)} cannot be made. ${why}`,
			);
		let row: LedgerRow;
		try {
			({ row } = readArtifact(context, sources, requestFor(rule)));
		} catch (error) {
			throw refuse(messageOf(error));
		}
		const mayReadAPart = rule.path === undefined && ["control", "refs"].includes(rule.artifact);
		if (row.truncated && !mayReadAPart)
			throw refuse("It would be truncated. Raise its limits, or read less.");
		if (row.returnedBytes < (rule.minReturnedBytes ?? 0)) {
			throw refuse(`It returns ${row.returnedBytes} bytes, fewer than minReturnedBytes.`);
		}
	}
	return due;
}

/**
 * Makes the reads that can go in a prompt. One that is cut short, or that must be made a number of
 * times, is left to the agent.
 */
export function preloadReads(
	context: Pick<PlanContext, "artifacts">,
	rules: readonly ReadRule[],
	sources: SourceSet,
): { rule: ReadRule; row: LedgerRow; text: string }[] {
	return rules.flatMap((rule) => {
		if (rule.count !== undefined) return [];
		const { row, content } = readArtifact(context, sources, requestFor(rule));
		if (row.truncated) return [];
		const text = `${rule.path ?? rule.artifact} of ${row.source}:\n${untrustedText(content)}`;
		return { rule, row: { ...row, preloaded: true }, text };
	});
}

/** Returns a function that lists the reads still owed, each time that an answer is checked. */
export function createReadCheck(
	rules: readonly ReadRule[],
	sources: SourceSet,
	ledger: readonly LedgerRow[],
): () => string[] {
	// A read cannot be taken back, so the count starts again once it has been found wrong.
	const countFrom = new Map<ReadRule, number>();
	return () =>
		rules.flatMap((rule) => {
			const made = ledger
				.slice(countFrom.get(rule))
				.filter((row) => satisfies(row, rule, sources)).length;
			if (rule.count === undefined ? made > 0 : made === rule.count) return [];
			countFrom.set(rule, ledger.length);
			const found = made === 0 ? "is missing, or was truncated" : `was made ${made} time(s)`;
			return `A required read ${found}. Now call workflow_artifact with ${describeRead(rule)}.`;
		});
}

/** Makes the required reads in an agent's place, for a dry run. */
export function makeReads(
	context: Pick<PlanContext, "artifacts">,
	rules: readonly ReadRule[],
	sources: SourceSet,
): LedgerRow[] {
	const rows: LedgerRow[] = [];
	// The most exacting reads go first, since they may serve the others too.
	for (const rule of rules.toSorted((a, b) => Object.keys(b).length - Object.keys(a).length)) {
		const made = rows.filter((row) => satisfies(row, rule, sources)).length;
		for (let left = (rule.count ?? 1) - made; left > 0; left--) {
			rows.push(readArtifact(context, sources, requestFor(rule)).row);
		}
	}
	return rows;
}
