import {
	checkOptions,
	validateWorkflowUpdate,
	WorkflowUpdateError,
	type WorkflowUpdateInput,
} from "@piw/updates-core";
import { LineSplitter, type ReadLinesOptions } from "./lines.ts";

export type ShellLine = { stream: "stdout" | "stderr"; text: string };

/** What a line means: one update, several, or nothing. */
export type ParsedLine = WorkflowUpdateInput | WorkflowUpdateInput[] | undefined;

export type ParseUpdatesOptions = ReadLinesOptions & {
	/** Which stream `source` is, for `parseLine` and for error messages. Default: `stdout`. */
	stream?: ShellLine["stream"];
	parseLine(line: ShellLine): ParsedLine | Promise<ParsedLine>;
};

/**
 * Yields the validated updates in one stream of a command. Nothing is read or parsed until the
 * consumer asks for the next update, so a slow consumer slows the command. A bad line, a parser
 * that throws and an invalid update all throw `malformed_line`, and close `source`.
 */
export async function* parseUpdates(
	source: AsyncIterable<Uint8Array>,
	options: ParseUpdatesOptions,
): AsyncGenerator<WorkflowUpdateInput> {
	checkOptions("parseUpdates", options, ["stream", "parseLine", "splitOnCarriageReturn"]);
	const { stream = "stdout", parseLine } = options;
	if (typeof parseLine !== "function") {
		throw new TypeError("parseUpdates() needs a parseLine function, such as fractionParser()");
	}
	const splitter = new LineSplitter(stream, options);
	for await (const lines of batchesOf(source, splitter)) {
		for (const text of lines) {
			let updates: WorkflowUpdateInput[];
			try {
				updates = validateAll(await parseLine({ stream, text }));
			} catch (error) {
				throw splitter.malformed(describeFailure(error), error);
			}
			for (const update of updates) yield update;
		}
	}
}

async function* batchesOf(
	source: AsyncIterable<Uint8Array>,
	splitter: LineSplitter,
): AsyncGenerator<Iterable<string>> {
	for await (const chunk of source) yield splitter.push(chunk);
	yield splitter.end();
}

function validateAll(parsed: ParsedLine): WorkflowUpdateInput[] {
	if (parsed === undefined) return [];
	if (typeof parsed !== "object" || parsed === null) {
		throw new WorkflowUpdateError(
			"invalid_update",
			"parseLine must return an update, an array of updates or undefined",
		);
	}
	return Array.from(Array.isArray(parsed) ? parsed : [parsed], validateWorkflowUpdate);
}

function describeFailure(error: unknown): string {
	if (error instanceof WorkflowUpdateError) return error.message;
	if (!(error instanceof Error)) return "parseLine threw something that is not an Error";
	// JSON.parse and BigInt quote their input, and a command's output may hold secrets.
	if (error.name === "SyntaxError") {
		return "parseLine threw a SyntaxError; return undefined for lines that are not updates";
	}
	return `parseLine threw ${error.name}: ${error.message}`;
}
