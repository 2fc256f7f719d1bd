import { type Agent, type AgentMessage, type Attempt, TaskError } from "@piw/engine";
import { Answer, type Verdict } from "@piw/engine/internal";
import type { OutputRules } from "../compile/compiled.ts";
import type { OutputContract } from "../output/contract.ts";
import { parseSections, type Sections } from "../output/sections.ts";
import { clip } from "./manifest.ts";
import { repairPrompt } from "./prompt.ts";
import { REQUIRED_READS_MISSING } from "./required-reads.ts";
import type { StepOptions } from "./step.ts";

export const OUTPUT_INVALID = "output_invalid";

export interface AnswerRules {
	output: OutputRules;
	contract: OutputContract;
	owedReads(): string[];
	check: StepOptions["check"];
	maxRepairs: number;
}

export function invalidOutput(
	problems: readonly string[],
	detail: string = OUTPUT_INVALID,
): TaskError {
	return new TaskError(detail, `The output was not accepted. ${clip(problems.join(" "), 2000)}`);
}

/** Sends a prompt, and has the agent repair its answer in the same conversation until it is valid. */
export function obtainAnswer(
	agent: Agent,
	attempt: Attempt,
	prompt: string,
	rules: AnswerRules,
): Promise<Sections> {
	async function readReply(text: string, tries: number): Promise<Verdict<Sections>> {
		const parsed = parseSections(text, rules.output);
		const checked = parsed.sections && rules.contract(parsed.sections);
		const wrong = [...parsed.problems, ...(checked?.problems ?? [])];
		const owed = rules.owedReads();
		if (checked && wrong.length + owed.length === 0) {
			if (rules.check) wrong.push(...(await rules.check(checked.sections, attempt)));
			if (wrong.length === 0) {
				attempt.saveArtifact("raw.md", text);
				return { value: checked.sections };
			}
		}
		attempt.saveArtifact(`raw.invalid-attempt-${tries}.md`, text);
		const problems = [...wrong, ...owed];
		const detail = wrong.length > 0 ? OUTPUT_INVALID : REQUIRED_READS_MISSING;
		return { problems, error: invalidOutput(problems, detail) };
	}
	const max = rules.maxRepairs;
	const message = (problems: readonly string[], tries: number): AgentMessage => {
		attempt.reportActivity(`repairing its output (${tries} of ${max})`);
		return { text: repairPrompt(problems) };
	};
	return new Answer(attempt, { readReply, repairs: { max, message } }).obtain(agent, {
		text: prompt,
	});
}
