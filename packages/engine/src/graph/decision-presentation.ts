import * as v from "valibot";
import { fields, list, text } from "../shapes.ts";

const SCHEMA = "pi-workflows.decision-presentation.v1";
const MAX_BLOCKS = 256;
const MAX_CHARS = 64_000;

export type DecisionBlock =
	| { kind: "paragraph" | "preformatted"; text: string }
	| { kind: "section"; title: string }
	| { kind: "bullets"; items: string[] }
	| { kind: "fields"; items: { label: string; value: string }[] };

/** What a person reads before deciding. */
export type DecisionPresentation = {
	schema: typeof SCHEMA;
	summary: string;
	blocks: DecisionBlock[];
};

function textsOf(block: DecisionBlock): string[] {
	if (block.kind === "section") return [block.title];
	if (block.kind === "bullets") return block.items;
	if (block.kind === "fields") return block.items.flatMap(({ label, value }) => [label, value]);
	return [block.text];
}

export function presentationShape(): v.GenericSchema {
	const string = v.string("must be a string");
	const block = v.variant(
		"kind",
		[
			fields({ kind: v.picklist(["paragraph", "preformatted"]), text: string }),
			fields({ kind: v.literal("section"), title: string }),
			fields({ kind: v.literal("bullets"), items: list(string) }),
			fields({ kind: v.literal("fields"), items: list(fields({ label: string, value: string })) }),
		],
		"must be paragraph, section, bullets, fields or preformatted",
	);
	return v.pipe(
		fields({
			schema: v.literal(SCHEMA, `must be ${SCHEMA}`),
			summary: text(),
			blocks: v.pipe(
				list(block),
				v.maxLength(MAX_BLOCKS, `must have at most ${MAX_BLOCKS} blocks`),
			),
		}),
		v.check(
			({ summary, blocks }) =>
				summary.length + blocks.flatMap(textsOf).join("").length <= MAX_CHARS,
			`must have at most ${MAX_CHARS} characters`,
		),
	);
}
