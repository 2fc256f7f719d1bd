import { isJsonObject, type JsonObject, type JsonValue } from "@piw/engine";
import { DEFAULT_SCHEMA_NAME, type OutputContract } from "../output/contract.ts";
import { exampleOf } from "../output/example.ts";
import { formatSections, type OutputRules, type Sections } from "../output/sections.ts";
import { valueAt, withValueAt } from "../values/dot-path.ts";
import { hashOf } from "../values/hash.ts";
import { clip } from "../values/text.ts";

const VARIANTS_TRIED = 8;
export const NOTICE = "Dry run: no model wrote this.";

/** What a dry run's answer is made from. */
export interface Sample {
	/** A control, or a whole answer. With one, nothing is generated. */
	fixture?: JsonObject;
	/** The paths that others look for in the control, each with a value that would serve. */
	demands(seed: string): [path: string, value: JsonValue][];
}

function complete(given: JsonObject, rules: OutputRules): Sections {
	const parts = isJsonObject(given.control) ? given : {};
	return {
		control: {
			schema: DEFAULT_SCHEMA_NAME,
			digest: clip(NOTICE, rules.maxDigestChars),
			...(isJsonObject(given.control) ? given.control : given),
		},
		analysis: typeof parts.analysis === "string" ? parts.analysis : NOTICE,
		refs: Array.isArray(parts.refs)
			? parts.refs
			: Array.from({ length: rules.minRefs }, (_, n) => `dry-run-${n + 1}`),
	};
}

function generate(
	key: string,
	output: OutputRules,
	contract: OutputContract,
	sample: Sample,
): Sections {
	const seed = Buffer.from(hashOf(key), "base64url").toString("hex", 0, 4);
	if (output.controlSchema === undefined) {
		// With no schema to contradict, any path may be right.
		let control: JsonValue = complete({}, output).control;
		const demands = sample.demands(seed);
		for (const [path, value] of demands.sort(
			([a, x], [b, y]) => b.length - a.length || Number(x === "sample") - Number(y === "sample"),
		)) {
			if (valueAt(control, path) === undefined) control = withValueAt(control, path, value);
		}
		return complete({ control }, output);
	}
	const candidate = (variant: number): Sections => {
		const example = exampleOf(output.controlSchema ?? true, { seed, variant });
		const control = isJsonObject(example) ? example : {};
		if (typeof control.digest === "string")
			control.digest = clip(control.digest, output.maxDigestChars);
		return complete({ control }, output);
	};
	for (let variant = 0; variant < VARIANTS_TRIED; variant++) {
		const sections = candidate(variant);
		if (contract.check(sections).problems.length === 0) return sections;
	}
	return candidate(0);
}

/** The reply of a dry run's agent. It is checked as a model's would be. */
export function sampleAnswer(
	key: string,
	output: OutputRules,
	contract: OutputContract,
	sample: Sample,
): string {
	const { fixture } = sample;
	return formatSections(
		fixture ? complete(fixture, output) : generate(key, output, contract, sample),
	);
}
