import { join, relative } from "node:path";
import type {
	AgentOptions,
	AgentTool,
	AnswerRules,
	Attempt,
	JsonValue,
	PlanContext,
	Task,
	Verdict,
} from "@piw/engine/internal";
import { compileContract, invalidOutput, OUTPUT_INVALID } from "../output/contract.ts";
import { watchForItems } from "../output/partial.ts";
import { findMisquotes, keepEntries, misquotePrompt, type QuoteScope } from "../output/quotes.ts";
import { outputOf } from "../output/result.ts";
import { parseSections, type Sections } from "../output/sections.ts";
import { describePlace, type Workplace } from "../place/place.ts";
import { createArtifactTool, type LedgerRow } from "../sources/artifact-tool.ts";
import {
	createReadCheck,
	makeReads,
	preloadReads,
	REQUIRED_READS_MISSING,
	readsDue,
} from "../sources/required-reads.ts";
import type { SourceSet } from "../sources/source-set.ts";
import { type Assignment, compilePrompt, repairPrompt } from "./prompt.ts";
import { type Sample, sampleAnswer } from "./stand-in.ts";

const MAX_REPAIRS = 2;

/** What one attempt's agent is told and given, and how its answer is judged. */
export interface Brief<T> {
	prompt: string;
	tools?: AgentTool[];
	onText?: AgentOptions["onText"];
	rules: AnswerRules<T>;
	/** The reply that takes the model's place in a dry run. */
	standIn(): string;
}

/** What sets one task of an assignment apart. */
export interface Particulars {
	sources: SourceSet;
	item?: JsonValue;
	/** More for the agent to know about its place in the workflow. */
	note?: string;
	/** Further rules for the answer. What it returns goes back to the agent for repair. */
	check?(sections: Sections, attempt: Attempt): string[] | Promise<string[]>;
	/** The run's web pages, in which quotes are looked for. */
	pages?: QuoteScope["sources"];
	sample(): Sample;
}

interface Briefing {
	/** Of everything that is the same for each task. */
	hash: string;
	brief(task: Task, attempt: Attempt, place: Workplace, given: Particulars): Brief<Sections>;
}

/** Briefs agents that read other tasks' results, and answer with a control, an analysis and refs. */
export function prepareBriefing(
	context: Pick<PlanContext, "artifacts" | "clock" | "dryRun">,
	assignment: Assignment,
): Briefing {
	const { inputs, output } = assignment;
	const template = compilePrompt(assignment);
	const contract = compileContract(output);

	function brief(
		task: Task,
		attempt: Attempt,
		place: Workplace,
		given: Particulars,
	): Brief<Sections> {
		const { sources, item, check } = given;
		const due = readsDue(context, inputs.requiredReads, sources);
		const made = inputs.preload ? preloadReads(context, due, sources) : [];
		const reads = due.filter((rule) => !made.some((read) => read.rule === rule));
		const note = [given.note, ...describePlace(place)].filter(Boolean).join("\n\n");

		// Reads prove something only about the conversation that made them. One that goes on lists
		// its own again.
		if (task.attempts > 1) attempt.saveArtifact("read-ledger.jsonl", "");
		const ledger: LedgerRow[] = [];
		const owedReads = createReadCheck(reads, sources, ledger);
		const record = (row: LedgerRow): void => {
			if (!row.preloaded) ledger.push(row);
			const line = { at: new Date(context.clock.now()).toISOString(), ...row };
			attempt.appendArtifact("read-ledger.jsonl", `${JSON.stringify(line)}\n`);
		};

		for (const { row } of made) record(row);

		/** The first answer whose quotes were checked. They are sent back only once. */
		let weighed: { sections: Sections; problems: string[] } | undefined;

		async function weighQuotes(sections: Sections, mended: string[]): Promise<Verdict<Sections>> {
			if (weighed) {
				const control = keepEntries(weighed.sections.control, sections.control);
				return { value: { ...sections, control }, mended };
			}
			if (!output.checkQuotes || context.dryRun) return { value: sections, mended };
			const { cwd, worktree } = place;
			const original = worktree && join(worktree.original, relative(worktree.path, cwd));
			const scope = { cwd, original, signal: attempt.signal, sources: given.pages };
			const controls = sources.list.map((source) => outputOf(source.task)?.control ?? {});
			const problems = await findMisquotes(sections.control, scope, controls);
			weighed = { sections, problems };
			if (problems.length === 0) return { value: sections, mended };
			return { problems, error: invalidOutput(problems), fallback: sections };
		}

		async function readReply(text: string, tries: number, raw: string): Promise<Verdict<Sections>> {
			const parsed = parseSections(text, output);
			const checked = parsed.sections && contract.accept(parsed.sections);
			const wrong = [...parsed.problems, ...(checked?.problems ?? [])];
			const owed = owedReads();
			if (checked && wrong.length + owed.length === 0) {
				if (check) wrong.push(...(await check(checked.sections, attempt)));
				if (wrong.length === 0) {
					attempt.saveArtifact("raw.md", raw);
					const verdict = await weighQuotes(checked.sections, [
						...parsed.mended,
						...checked.mended,
					]);
					if ("problems" in verdict) attempt.saveArtifact(`raw.invalid-attempt-${tries}.md`, raw);
					return verdict;
				}
			}
			attempt.saveArtifact(`raw.invalid-attempt-${tries}.md`, raw);
			const problems = [...wrong, ...owed];
			const detail = wrong.length > 0 ? OUTPUT_INVALID : REQUIRED_READS_MISSING;
			return { problems, error: invalidOutput(problems, detail) };
		}

		const seesSources = inputs.artifactAccess && sources.list.length > 0;
		const preloaded = made.map(({ text }) => text);
		return {
			prompt: template.render({ key: task.key, sources, reads, preloaded, item, note }),
			tools: seesSources ? [createArtifactTool(context, sources, inputs, record)] : [],
			onText: watchForItems(output.partialPaths, contract, attempt),
			rules: {
				readReply,
				repairs: {
					max: MAX_REPAIRS,
					message(problems, tries) {
						attempt.reportActivity(`repairing its output (${tries} of ${MAX_REPAIRS})`);
						const isAboutQuotes = problems === weighed?.problems;
						return { text: isAboutQuotes ? misquotePrompt(problems) : repairPrompt(problems) };
					},
				},
			},
			standIn() {
				makeReads(context, reads, sources).forEach(record);
				return sampleAnswer(task.key, output, contract, given.sample());
			},
		};
	}
	return { hash: template.hash, brief };
}
