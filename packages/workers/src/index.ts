export {
	createRunWeb,
	type RunWeb,
	type RunWebOptions,
	type ToolRequest,
} from "./web-access/run-web.ts";
