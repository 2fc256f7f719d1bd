// Through the other entry, so that a project that emits declarations can name every type in these.

export {
	createRunWeb,
	createWorker,
	inspectPi,
	outcomeOfReply,
	piPathOf,
	WORKER_NAMES,
} from "./internal.ts";
