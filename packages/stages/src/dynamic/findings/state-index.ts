import { isJsonObject, type JsonObject, type JsonValue, type Task } from "@piw/engine/internal";
import { clip, isFilled, outputOf } from "@piw/tasks/internal";
import type { OutputProfile } from "../../spec/dynamic-shape.ts";
import { SEVERITIES, VERDICTS } from "./profiles.ts";

const MAX_TEXT_CHARS = 400;
const MAX_LISTED = 8;

export interface IndexEntry {
	task: Task;
	outputProfile?: OutputProfile;
	/** The finding that it was told to verify. It beats the id in its answer. */
	findingId?: string;
}

export type Finding = {
	id: string;
	title: string;
	severity?: string;
	confidence?: string;
	evidenceRefs: string[];
	taskId: string;
	/** `unverified`, or the latest verdict. */
	status: string;
};

/** What is known after a round, small enough for a planner's prompt. Task ids are keys. */
export type StateIndex = {
	schema: "dynamic-state-index-v1";
	round: number;
	tasks: { taskId: string; status: string; digest: string; gaps?: string[] }[];
	/** The most severe first. */
	findings: Finding[];
	omittedFindings: number;
	/** Verdicts on findings that none of these tasks reported. */
	otherVerdicts: { findingId: string; verdict: string; taskId: string }[];
};

export function objectsIn(value: JsonValue | undefined): JsonObject[] {
	return Array.isArray(value) ? value.filter(isJsonObject) : [];
}

function brief(value: JsonValue): string {
	return clip(typeof value === "string" ? value : JSON.stringify(value), MAX_TEXT_CHARS);
}

function briefList(value: JsonValue | undefined): string[] {
	return Array.isArray(value) ? value.slice(0, MAX_LISTED).map(brief) : [];
}

function rank({ severity = "" }: Finding): number {
	return SEVERITIES.includes(severity) ? SEVERITIES.indexOf(severity) : SEVERITIES.length;
}

/** Agents that work side by side often choose the same ids, so a later one gets its task's key too. */
function addFindings(findings: Map<string, Finding>, taskId: string, control: JsonObject): void {
	for (const [index, { id: own, title, severity, confidence, evidenceRefs }] of objectsIn(
		control.findings,
	).entries()) {
		const wanted = isFilled(own) ? clip(own, 80) : `${taskId}:${index + 1}`;
		const id =
			[wanted, `${taskId}:${wanted}`].find((one) => !findings.has(one)) ??
			`${taskId}:${wanted}:${index + 1}`;
		findings.set(id, {
			id,
			title: brief(title ?? ""),
			...(isFilled(severity) && { severity: brief(severity) }),
			...(confidence !== undefined && { confidence: brief(confidence) }),
			evidenceRefs: briefList(evidenceRefs),
			taskId,
			status: "unverified",
		});
	}
}

export function buildIndex(
	round: number,
	entries: readonly IndexEntry[],
	maxFindings: number,
): StateIndex {
	const findings = new Map<string, Finding>();
	const verdicts: StateIndex["otherVerdicts"] = [];
	const tasks = entries.map(({ task, outputProfile, findingId }) => {
		const { key: taskId, status } = task;
		const control = outputOf(task)?.control;
		if (!control) return { taskId, status, digest: task.statusDetail ?? status };
		const profile = outputProfile ?? (task.data as JsonObject | undefined)?.outputProfile;
		if (profile === "verification_result_v1") {
			const verdict = VERDICTS.find((known) => known === control.verdict) ?? "inconclusive";
			verdicts.push({ findingId: findingId ?? brief(control.findingId ?? ""), verdict, taskId });
		} else addFindings(findings, taskId, control);
		const gaps = briefList(control.gaps);
		return { taskId, status, digest: String(control.digest), ...(gaps.length > 0 && { gaps }) };
	});
	for (const { findingId, verdict } of verdicts) {
		const finding = findings.get(findingId);
		if (finding) finding.status = verdict;
	}
	return {
		schema: "dynamic-state-index-v1",
		round,
		tasks,
		findings: [...findings.values()].sort((a, b) => rank(a) - rank(b)).slice(0, maxFindings),
		omittedFindings: Math.max(0, findings.size - maxFindings),
		otherVerdicts: verdicts.filter(({ findingId }) => !findings.has(findingId)),
	};
}
