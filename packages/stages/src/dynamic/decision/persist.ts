import type { JsonValue } from "@piw/engine";
import { hashOf } from "../../hash.ts";
import type { Execution } from "../execution.ts";
import type { ControllerContext } from "../types.ts";
import { loopConfig } from "./rules.ts";
import { buildIndex, type IndexEntry } from "./state-index.ts";
import { type DecisionContext, validateDecision } from "./validate.ts";

type Judgement = Awaited<ReturnType<ControllerContext["decision"]["validateAndPersist"]>>;
type StoredIndex = Awaited<ReturnType<ControllerContext["stateIndex"]["extractAndPersist"]>>;

/** Validates a decision, and keeps it with the verdict whether or not it passed. */
export function judgeDecision(
	execution: Execution,
	raw: JsonValue,
	context: DecisionContext,
): Judgement {
	const { decision, errors } = validateDecision(execution, raw, context);
	const ok = decision !== undefined;
	const round = context.expectedRound ?? decision?.round ?? 0;
	const path = execution.save(`decision-r${round}-${hashOf([raw, errors])}.json`, {
		ok,
		errors,
		decision: raw,
	});
	execution.note({
		type: ok ? "decision.accepted" : "decision.refused",
		data: { round, path, errors },
	});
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
