// What piw's own front doors share. It may change in any release.

export { boardActions } from "./commands/board-actions.ts";
export { failure, startedResult, statusResult } from "./commands/outcome.ts";
export { answerTyped, steeredResult } from "./commands/steering.ts";
export { postsResult } from "./kinds/table.ts";
export type { Operations } from "./operations/table.ts";
export type { Caller } from "./project/context.ts";
export type { GraphListener } from "./project/folders.ts";
export type { Invocation, Style } from "./syntax/command.ts";
export {
	isBlank,
	readNamedStart,
	readStart,
	requiredField,
	type Start,
} from "./syntax/start-fields.ts";
