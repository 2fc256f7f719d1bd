import type { RunSummary, RunView, WaitingOn } from "@piw/engine";
import type { CommandPrefix } from "../style/theme.ts";
import { safeLine } from "../style/untrusted.ts";

export interface NextStep {
	/** What the command achieves, such as `To go on`. */
	purpose: string;
	command: string;
}

/** Room for the forecast cost and a fifth more, or else twice the old cap. */
function higherCap({ budget, usage, forecast }: Partial<RunView> & RunSummary): string {
	const { usd, tokens } = budget ?? {};
	const wanted = Math.max(
		forecast?.costUsd ? forecast.costUsd * 1.2 : usage.costUsd * 2,
		(usd ?? 0) * 1.5,
	);
	const flags = [
		usd !== undefined &&
			`--budget-usd ${wanted < 1 ? Math.ceil(wanted * 100) / 100 : Math.ceil(wanted)}`,
		tokens !== undefined && `--budget-tokens ${Math.max(tokens, usage.tokens) * 2}`,
	];
	return flags.filter(Boolean).join(" ") || "--budget-usd <dollars>";
}

function answers(waitingOn: WaitingOn | undefined, start: string, shell: boolean): NextStep[] {
	const choices = waitingOn?.decision?.choices;
	if (!choices) return [{ purpose: "To answer", command: `${start} <text or JSON>` }];
	return choices.map(({ id, label, input }) => {
		const purpose = safeLine(label, 80);
		if (!input) return { purpose, command: `${start} ${safeLine(id)}` };
		const answer = { choice: id, input: { [input.name]: `<${input.prompt}>` } };
		const json = safeLine(JSON.stringify(answer), 2000);
		const argument = shell ? `'${json.replaceAll("'", "'\\''")}'` : json;
		return { purpose, command: `${start} ${argument}` };
	});
}

/** What to type next, most useful first. A run that is running or finished needs nothing. */
export function nextSteps(run: RunSummary | RunView, commandPrefix: CommandPrefix): NextStep[] {
	const step = (purpose: string, verb: string, flags = ""): NextStep => ({
		purpose,
		command: `${commandPrefix} ${verb} ${run.runId} ${flags}`.trimEnd(),
	});
	const code = run.reason?.code;
	if (run.continuedBy) {
		return [{ purpose: "Continued in", command: `${commandPrefix} status ${run.continuedBy}` }];
	}
	if (run.status === "running" || run.status === "completed") return [];
	if (run.relation === "nested" && run.parentRunId) {
		return [{ purpose: "Part of", command: `${commandPrefix} status ${run.parentRunId}` }];
	}
	switch (run.status) {
		case "waiting": {
			const waitingOn = "waitingOn" in run ? run.waitingOn : undefined;
			return answers(waitingOn, step("", "answer").command, commandPrefix === "piw");
		}
		case "paused":
			if (code === "budget") return [step("To go on", "resume", higherCap(run))];
			if (code === "auth") return [step("Once the key works", "resume")];
			if (code === "quota") return [step("Once there is quota", "resume")];
			return [step("To go on", "resume")];
		case "blocked":
			if (code?.startsWith("dynamic_")) {
				return [{ purpose: "To approve, in Pi", command: `/workflow resume ${run.runId}` }];
			}
			return [step("To see why", "inspect", "--failures"), step("To try again", "resume")];
		case "interrupted":
			return [step("To go on", "resume")];
		case "failed":
		case "timed_out":
			return [step("To see why", "inspect", "--failures"), step("To retry", "resume")];
		case "cancelled":
			return [step("To start again", "rerun")];
	}
}
