import type { RunSummary, RunView, WaitingOn } from "@piw/engine/internal";
import { isPartial } from "@piw/engine/internal";
import type { CommandPrefix } from "../style/theme.ts";
import { asWord, safeLine } from "../style/untrusted.ts";
import { blockerOf } from "./tasks.ts";

export interface NextStep {
	/** What the command achieves, such as `To go on`. */
	purpose: string;
	command: string;
}

type StepMaker = (purpose: string, verb: string, flags?: string) => NextStep;

/** Room for the forecast cost and a fifth more, or else twice the old cap. */
function higherCap({ budget, usage, forecast, reason }: Partial<RunView> & RunSummary): string {
	const { usd, tokens } = budget ?? {};
	const wanted = Math.max(
		forecast?.costUsd ? forecast.costUsd * 1.2 : usage.costUsd * 2,
		(usd ?? 0) * 1.5,
		(reason?.needs?.costUsd ?? 0) * 1.5,
	);
	const flags = [
		usd !== undefined &&
			`--budget-usd ${wanted < 1 ? Math.ceil(wanted * 100) / 100 : Math.ceil(wanted)}`,
		tokens !== undefined &&
			`--budget-tokens ${Math.max(tokens, usage.tokens, reason?.needs?.tokens ?? 0) * 2}`,
	];
	return flags.filter(Boolean).join(" ") || "--budget-usd <dollars>";
}

function answers(
	waitingOn: WaitingOn | undefined,
	start: string,
	prefix: CommandPrefix,
): NextStep[] {
	const choices = waitingOn?.decision?.choices;
	if (!choices) return [{ purpose: "To answer", command: `${start} <text or JSON>` }];
	return choices.map(({ id, label, input }) => {
		const purpose = safeLine(label, 80);
		const answer = input
			? JSON.stringify({ choice: id, input: { [input.name]: `<${input.prompt}>` } })
			: id;
		return { purpose, command: `${start} ${asWord(safeLine(answer, 2000), prefix)}` };
	});
}

const APPROVALS = [
	"pending_approval",
	"dynamic_ui_unavailable",
	"dynamic_approval_timeout",
	"dynamic_approval_rejected",
];

/** A resume works from the run's snapshot and its stored results, so some blocks would only recur. */
function unblocking(run: RunSummary | RunView, step: StepMaker): NextStep[] {
	const { code = "", task, rerunFrom } = run.reason ?? {};
	const afterEditing = step("After editing the workflow", "rerun");
	const again = step("To try again", "resume");
	const newList = (from: string): NextStep =>
		step("For a new list", "rerun", `--from ${safeLine(from)}`);
	if (code === "question") {
		const isOpen = !("outline" in run) || run.questions !== undefined;
		return [isOpen ? step("To answer", "answer", "<text>") : step("To go on", "resume")];
	}
	if (APPROVALS.includes(code)) return [step("To approve it, in Pi or a terminal", "resume")];
	if (code === "needs_attention" || code === "dynamic_budget_blocked") return [afterEditing];
	if (rerunFrom) return [newList(rerunFrom), afterEditing];
	if (code !== "foreach_expansion_blocked") return [again];
	if (!("outline" in run)) return [step("To see how to go on", "status")];
	const { groups, edges } = run.outline;
	const blocked = blockerOf(run)?.group;
	// A controller passes on the block of a nested run, whose stages `--from` cannot name.
	if (groups.find(({ id }) => id === blocked)?.kind !== "foreach") return [afterEditing, again];
	if (task !== undefined) return [again];
	// A reason in format 1 does not say whether the list is bad, or only changed after it was published.
	const [source, ...others] = edges.filter(({ to, kind }) => to === blocked && kind === "data");
	return [newList(source && others.length === 0 ? source.from : "<stage>"), again];
}

/** What to type next, most useful first. A run that is running or finished needs nothing. */
export function nextSteps(run: RunSummary | RunView, commandPrefix: CommandPrefix): NextStep[] {
	const step: StepMaker = (purpose, verb, flags = "") => ({
		purpose,
		command: `${commandPrefix} ${verb} ${run.runId} ${flags}`.trimEnd(),
	});
	const code = run.reason?.code;
	if (run.continuedBy) {
		return [{ purpose: "Continued in", command: `${commandPrefix} status ${run.continuedBy}` }];
	}
	if (run.status === "completed" && run.relation !== "nested" && isPartial(run)) {
		return [step("To run the rest", "rerun")];
	}
	if (run.status === "running" || run.status === "completed") return [];
	if (run.relation === "nested" && run.parentRunId) {
		return [{ purpose: "Part of", command: `${commandPrefix} status ${run.parentRunId}` }];
	}
	switch (run.status) {
		case "waiting": {
			const waitingOn = "waitingOn" in run ? run.waitingOn : undefined;
			return answers(waitingOn, step("", "answer").command, commandPrefix);
		}
		case "paused":
			if (code === "budget") return [step("To go on", "resume", higherCap(run))];
			if (code === "auth") return [step("Once the key works", "resume")];
			if (code === "quota")
				return [
					step("Once there is quota", "resume"),
					step("On another model", "resume", "--model <model>"),
				];
			return [step("To go on", "resume")];
		case "blocked":
			return unblocking(run, step);
		case "interrupted":
			return [step("To go on", "resume")];
		case "failed":
		case "timed_out":
			if (code === "task_skipped") return [step("To run it after all", "retry", "<task>")];
			if (code === "gave_up") return [step("To see its tasks", "inspect", "--results")];
			// A resume runs the stored script, which throws again unless a failed call led it there.
			if (/^(script_error|script_limit|item_threw)$/.test(code ?? "")) {
				const retry = run.counts.failed > 0 ? [step("To retry", "resume")] : [];
				return [...retry, step("After editing the script", "rerun")];
			}
			if (code === "loop_unmet") {
				return [
					step("To see why", "inspect", "--results"),
					step("After editing the workflow", "rerun"),
				];
			}
			return [step("To see why", "inspect", "--failures"), step("To retry", "resume")];
		case "cancelled":
			return [step("To start again", "rerun")];
	}
}
