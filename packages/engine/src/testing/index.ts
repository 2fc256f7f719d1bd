export {
	createScriptedWorker,
	type ScriptedReply,
	type ScriptedRequest,
	type ScriptedWorker,
} from "./scripted-worker.ts";
export { createVirtualClock, type VirtualClock } from "./virtual-clock.ts";
