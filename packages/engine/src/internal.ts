// What piw's own packages share. It may change in any release.

export { Answer, type AnswerRules, logMended, type Verdict } from "./agents/answer.ts";
export {
	coerce,
	type Fits,
	itemSchema,
	type JsonSchema,
	type Mended,
	partAt,
	type SchemaObject,
	shorten,
} from "./agents/coerce.ts";
export { mendJson } from "./agents/mend-json.ts";
export type { RunSetup } from "./kernel/documents.ts";
export type { RehearsedTask } from "./kernel/rehearsal.ts";
export type { PlannedWork } from "./read/forecast/forecaster.ts";
