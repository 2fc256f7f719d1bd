import { hash } from "node:crypto";
import { type JsonObject, TaskError } from "@piw/engine";
import { clip } from "@piw/tasks/internal";
import type { DynamicStage } from "../../compile/compiled.ts";
import { agentFor } from "../../compile/dynamic.ts";
import { BINARY_PREFIX, TEXT_PREFIX } from "../../load/bundle.ts";
import { NESTED_PREFIX } from "../../load/snapshot.ts";
import type { StageRun } from "../../steps/stage-run.ts";
import { limitsOf } from "./budget.ts";
import { ControllerRecord, eventsOf, type NewEvent } from "./record.ts";

type Asker = Pick<StageRun, "context" | "host" | "journal" | "request" | "workflow">;

const TIMEOUT_MS = 5 * 60_000;
const AGAIN = "To be asked again, resume the run in Pi or at a terminal.";
const REFUSALS = {
	dynamic_ui_unavailable: `The controller needs a person's approval, and nobody can be asked here. ${AGAIN}`,
	dynamic_approval_timeout: `Nobody answered the request to approve the controller within five minutes. ${AGAIN}`,
	dynamic_approval_rejected: `The controller was not approved. ${AGAIN}`,
};

type Verdict = "approved" | keyof typeof REFUSALS;

export interface Approval {
	/** Asks at most once for each start or resume, and not at all if this scope was approved before. */
	ask(): Promise<Verdict>;
	/** Like `ask`, but blocks the controller unless it is approved. */
	require(): Promise<void>;
	/** Hands over the answer that is not in the journal yet, if any. */
	takeNews(): NewEvent[];
	/** Hears that there is news. */
	onNews?(): void;
}

const sha256 = (text: string): string => hash("sha256", text);

function scopeOf({ context, request }: Asker, stage: DynamicStage): JsonObject {
	const { uses, permissions, helpers = {}, workflows = {} } = stage.dynamic;
	const files = [TEXT_PREFIX, BINARY_PREFIX, NESTED_PREFIX]
		.flatMap((prefix) => context.documentNames(prefix))
		.sort()
		.map((name) => [name, sha256(context.document(name) ?? "")]);
	return {
		controller: uses,
		taskDigest: sha256(request.task),
		bundleFingerprint: sha256(JSON.stringify(files)),
		budget: limitsOf(stage.dynamic, request.nestingLeft),
		allowDynamicRoles: permissions?.allowDynamicRoles ?? true,
		allowDynamicTools: permissions?.allowDynamicTools ?? true,
		helpers: Object.keys(helpers),
		workflows: Object.keys(workflows),
	};
}

/** The agents that a controller can come to run, each with the most tools that it can have. */
function describeAgents(run: Asker, stage: DynamicStage, scope: JsonObject): string[] {
	const profiles = [undefined, "planner", "worker", "verifier", "synthesis"] as const;
	const declared = profiles.flatMap((profile) => {
		try {
			return agentFor({ run, stage }, { profile }).name;
		} catch {
			return [];
		}
	});
	return stage.agents
		.filter(({ name, problem }) => !problem && (scope.allowDynamicRoles || declared.includes(name)))
		.map(({ name, tools }) => `  ${name}: ${tools?.join(", ") ?? "Pi's default tools"}`);
}

function describe(run: Asker, stage: DynamicStage, scope: JsonObject): string {
	const { helpers = {}, workflows = {}, uses } = stage.dynamic;
	const names = (label: string, declared: object): string[] =>
		Object.keys(declared).length > 0 ? [`${label}: ${Object.keys(declared).join(", ")}`] : [];
	const budget = Object.entries(scope.budget as JsonObject).map((entry) => entry.join(" "));
	const lines = [
		`${uses} will run with your permissions, and start agents without asking again.`,
		`Task: ${JSON.stringify(clip(run.request.task, 300))}`,
		`Agents, with the tools that ${scope.allowDynamicTools ? "it may choose from" : "the spec may give them"}:`,
		...describeAgents(run, stage, scope),
		"Agents that can write work in git worktrees, unless the spec turns those off.",
		...names("Helpers", helpers),
		...names("Nested workflows", workflows),
		`Budget: ${budget.join(", ")}`,
		`Task digest ${String(scope.taskDigest).slice(0, 12)}, bundle ${String(scope.bundleFingerprint).slice(0, 12)}`,
	];
	return lines.map((line) => line.replaceAll(/\p{Cc}/gu, " ")).join("\n");
}

async function askPerson(
	run: Asker,
	stage: DynamicStage,
	scope: JsonObject,
	stop: AbortSignal,
): Promise<Verdict> {
	const { host, context, workflow } = run;
	if (!host.confirm) return "dynamic_ui_unavailable";
	const timeout = new AbortController();
	const signal = AbortSignal.any([timeout.signal, stop]);
	const cancelTimer = context.clock.after(TIMEOUT_MS, () => timeout.abort());
	const missed = new Promise<false>((resolve) =>
		signal.addEventListener("abort", () => resolve(false)),
	);
	const title = `Run the controller of stage ${stage.id} in ${workflow.name}?`;
	try {
		const asked = host.confirm({ title, message: describe(run, stage, scope) }, signal);
		if (await Promise.race([asked, missed])) return "approved";
		return signal.aborted ? "dynamic_approval_timeout" : "dynamic_approval_rejected";
	} catch (error) {
		// The host gave up first, or the session that could have asked is gone.
		const wasMissed = signal.aborted || (error as Error)?.name === "TimeoutError";
		return wasMissed ? "dynamic_approval_timeout" : "dynamic_ui_unavailable";
	} finally {
		cancelTimer();
	}
}

/** `stop` withdraws a question that is still open. */
export function createApproval(run: Asker, stage: DynamicStage, stop: AbortSignal): Approval {
	const news: NewEvent[] = [];
	let verdict: Promise<Verdict> | undefined;

	async function decide(): Promise<Verdict> {
		if (run.context.dryRun) return "approved";
		const scope = scopeOf(run, stage);
		const fingerprint = sha256(JSON.stringify(scope));
		const last = new ControllerRecord(eventsOf(run.journal, stage.id)).approval;
		if (last?.type === "approval.granted" && last.requestHash === fingerprint) return "approved";
		const answer = await askPerson(run, stage, scope, stop);
		const type = answer === "approved" ? "approval.granted" : "approval.withheld";
		news.push({ type, requestHash: fingerprint, data: { verdict: answer, scope } });
		approval.onNews?.();
		return answer;
	}

	const approval: Approval = {
		ask() {
			verdict ??= decide();
			return verdict;
		},
		async require() {
			const answer = await approval.ask();
			if (answer !== "approved")
				throw new TaskError(answer, REFUSALS[answer], { status: "blocked" });
		},
		takeNews: () => news.splice(0),
	};
	return approval;
}
