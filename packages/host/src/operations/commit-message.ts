import type { RunReader } from "@piw/engine/internal";
import { safeLine, safeText } from "@piw/views";
import type { TaskOutcome } from "@piw/workspace/internal";
import { shownName } from "./find-task.ts";

const MAX_SUBJECT_CHARS = 72;
const MAX_TASK_CHARS = 4_000;
const MAX_LINES = 40;

/** The first sentence, cut at a word if it is too long. */
function subjectOf(text: string): string {
	const [line = ""] = text.split(/\n|(?<=[.!?])\s+(?=\p{Lu})/u, 1);
	const sentence = line
		.replace(/^#+\s*/, "")
		.trim()
		.replace(/\.$/, "");
	if (sentence.length <= MAX_SUBJECT_CHARS) return sentence;
	const cut = sentence.slice(0, MAX_SUBJECT_CHARS).replace(/\s+\S*$|.$/, "");
	return `${cut.toWellFormed()}…`;
}

/** What was asked for, and then what each of these tasks says that it did. */
export function describeWork(
	runs: RunReader,
	runId: string,
	landed: (TaskOutcome & { key: string; title: string })[],
): string {
	const { workflow, title } = runs.summary(runId);
	const { task, args } = Object(runs.setup(runId).input);
	const asked = [task, args, Object(args).task, title].find(
		(one) => typeof one === "string" && one.trim(),
	);
	const request = safeText(asked?.trim().slice(0, MAX_TASK_CHARS).replaceAll("\r\n", "\n") ?? "");
	const files = [...new Set(landed.flatMap((one) => one.files))];
	const target = files.length === 1 ? safeLine(files[0] ?? "") : `${files.length} files`;
	const subject = subjectOf(request) || subjectOf(`Change ${target} with ${workflow}`);

	const results = new Map(runs.results(runId).map((one) => [one.key, one]));
	const lines = landed.slice(0, MAX_LINES).map(({ key, title, files }) => {
		const result = results.get(key);
		const { control, value } = Object(result?.output);
		const said = [control?.digest, value?.summary, value].find((one) => typeof one === "string");
		const name =
			files.length === 1 ? safeLine(files[0] ?? "", 200) : shownName(result ?? { key: title });
		return said?.trim() ? `- ${name}: ${safeLine(said, 200)}` : `- ${name}`;
	});
	if (landed.length > lines.length) lines.push(`- and ${landed.length - lines.length} more`);
	const rest = request.replace(/\.$/, "") === subject ? "" : request;
	const origin = `Made by ${workflow}, in run ${runId}.`;
	return [subject, rest, lines.join("\n"), origin].filter(Boolean).join("\n\n");
}
