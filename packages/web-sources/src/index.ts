// Through the other entry, so that a project that emits declarations can name every type in these.

export {
	createWebSources,
	WEB_TOOL_NAMES,
} from "./internal.ts";
