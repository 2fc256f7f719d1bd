import {
	isJsonObject,
	type JsonObject,
	type JsonValue,
	logMended,
	messageOf,
} from "@piw/engine/internal";
import { compileSchema, hashOf, outputOf, quote, suggest } from "@piw/tasks/internal";
import { findSource } from "../execution/agent-request.ts";
import { listProblems, withoutNulls } from "../execution/arguments.ts";
import type { Execution } from "../execution/execution.ts";
import { spelling } from "../execution/generated-tasks.ts";
import { buildIndex, type IndexEntry, type StateIndex } from "../findings/state-index.ts";
import { choiceFor, idOf } from "./policy.ts";
import {
	ACTIONS_FOR,
	DECISION_SCHEMA,
	type Decision,
	decisionSchema,
	decisionShape,
	loopConfig,
	type TaskAction,
} from "./rules.ts";

export interface DecisionContext {
	expectedRound?: number;
	maxActions?: number;
	/** Without it, a verification may name any finding. */
	knownFindingIds?: readonly string[];
}

export interface Judgement {
	ok: boolean;
	errors: string[];
	decision?: Decision;
	decisionHash?: string;
	artifacts: Record<string, string>;
}

export interface StoredIndex {
	digest: string;
	index: StateIndex;
	artifacts: Record<string, string>;
}

const RESERVED = /\.(controller|decide-r\d+(-repair-\d+)?)?$/;

/** `planned` holds the ids and keys of the actions before this one. */
function actionProblems(
	execution: Execution,
	action: TaskAction,
	planned: ReadonlySet<string>,
	{ knownFindingIds }: DecisionContext,
): string[] {
	const { tasks, run } = execution;
	const problems: string[] = [];
	const id = idOf(action);
	const key = tasks.keyFor(id);
	if (RESERVED.test(key) || planned.has(spelling(id)) || tasks.find(id)) {
		problems.push(`the id ${quote(id)} is taken or unusable. Choose a new one.`);
	}
	if (action.type === "verify" && knownFindingIds?.includes(action.targetFindingId) === false) {
		const wanted = action.targetFindingId;
		problems.push(`no finding ${quote(wanted)}.${suggest(wanted, knownFindingIds)}`);
	}
	const dependsOn = (action.type === "add_work_item" && action.dependsOn) || [];
	for (const name of [...dependsOn, ...(action.inputRefs ?? []).map(({ taskId }) => taskId)]) {
		if (planned.has(spelling(name)) || planned.has(name)) continue;
		const source = findSource(execution, name);
		if (!source)
			problems.push(
				`no task ${quote(name)} comes before this action. Name a taskId, or the workItemId of an action listed earlier.`,
			);
		else if (!outputOf(run.context.task(source.key)))
			problems.push(`${quote(name)} did not complete.`);
	}
	try {
		choiceFor(execution, action);
	} catch (error) {
		problems.push(messageOf(error));
	}
	return problems;
}

/** Lists every way in which a planner's answer breaks the format or the spec's policy. */
function validateDecision(
	execution: Execution,
	raw: JsonValue,
	context: DecisionContext,
): { decision?: Decision; errors: string[] } {
	const { digest: _digest, ...fields } = isJsonObject(raw) ? raw : {};
	const given = isJsonObject(raw) ? withoutNulls(fields) : raw;
	const errors = listProblems(decisionShape, given);
	if (errors.length > 0) return { errors };
	const decision = given as Decision;
	const { round, status, nextActions } = decision;
	const {
		expectedRound = round,
		maxActions = loopConfig(execution.stage.dynamic).maxActionsPerRound,
	} = context;
	if (round !== expectedRound) errors.push(`round: must be ${expectedRound}.`);
	const most = ACTIONS_FOR[status].includes("stop") ? 1 : maxActions;
	if (nextActions.length > most) {
		return {
			errors: [
				...errors,
				`nextActions: has ${nextActions.length} actions, and the limit is ${most}.`,
			],
		};
	}
	const planned = new Set<string>();
	for (const [index, action] of nextActions.entries()) {
		const report = (problem: string): number => errors.push(`nextActions[${index}]: ${problem}`);
		if (nextActions.findIndex(({ actionId }) => actionId === action.actionId) < index) {
			report(`the actionId ${quote(action.actionId)} is used twice.`);
		}
		if (!ACTIONS_FOR[status].includes(action.type)) {
			report(
				`status ${quote(status)} goes only with ${ACTIONS_FOR[status].join(" and ")} actions.`,
			);
		} else if (action.type !== "stop") {
			actionProblems(execution, action, planned, context).forEach(report);
			planned.add(spelling(idOf(action))).add(execution.tasks.keyFor(idOf(action)));
		}
	}
	return errors.length > 0 ? { errors } : { decision, errors };
}

const fileFor = (round: number, raw: JsonValue, errors: string[]): string =>
	`decision-r${round}-${hashOf([raw, errors])}.json`;

/** Like `validateDecision`, but first puts right whatever has only one reading. */
function readDecision(
	execution: Execution,
	raw: JsonValue,
	context: DecisionContext,
): { decision?: Decision; errors: string[]; mended?: string[] } {
	const strict = validateDecision(execution, raw, context);
	if (strict.decision || !isJsonObject(raw)) return strict;
	// A replay must refuse what the record refused, or it would take another course.
	const file = fileFor(context.expectedRound ?? 0, raw, strict.errors);
	const wasRefused = execution.record.events.some(
		({ type, data }) =>
			type === "decision.refused" && String((data as JsonObject).path).endsWith(file),
	);
	if (wasRefused) return strict;
	const { digest: _digest, ...fields } = withoutNulls(raw) as JsonObject;
	const { value, mended } = compileSchema(decisionSchema()).coerce(
		{ schema: DECISION_SCHEMA, ...fields },
		"decision",
	);
	const added = "schema" in fields ? [] : ["decision.schema: added"];
	return { ...validateDecision(execution, value, context), mended: [...added, ...mended] };
}

/** Validates a decision, and keeps it with the verdict whether or not it passed. */
export function judgeDecision(
	execution: Execution,
	raw: JsonValue,
	context: DecisionContext,
): Judgement {
	const { decision, errors, mended = [] } = readDecision(execution, raw, context);
	const ok = decision !== undefined;
	const round = context.expectedRound ?? decision?.round ?? 0;
	const path = execution.save(fileFor(round, raw, errors), { ok, errors, decision: raw });
	const isNew = execution.note({
		type: ok ? "decision.accepted" : "decision.refused",
		data: { round, path, errors },
	});
	if (ok && isNew) logMended(execution.attempt, mended);
	return {
		ok,
		errors,
		decision,
		decisionHash: decision && hashOf(decision),
		artifacts: { decision: path },
	};
}

export function persistIndex(
	execution: Execution,
	round: number,
	entries: readonly IndexEntry[],
	maxFindings: number = loopConfig(execution.stage.dynamic).stateIndex.maxFindings,
): StoredIndex {
	const index = buildIndex(round, entries, maxFindings);
	const digest = hashOf(index);
	const path = execution.save(`state-index-r${round}-${digest}.json`, index);
	execution.note({ type: "state-index.stored", data: { round, path } });
	return { digest, index, artifacts: { index: path } };
}
