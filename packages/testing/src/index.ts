export {
	type Command,
	extensionPackageDir,
	extensionPath,
	type PiOptions,
	piCommand,
	piPackageDir,
	piwCommand,
} from "./commands.ts";
export { liveTimers, promptCost, TIMER_PROBE } from "./footprint.ts";
export {
	callTool,
	createGate,
	hang,
	inOrder,
	type ModelReply,
	type ModelRequest,
	type ModelScript,
} from "./model-script.ts";
export { MODELS, type ModelServer, startModelServer } from "./model-server.ts";
export { type Postgres, startPostgres } from "./postgres.ts";
export type { PiRpc, RpcRecord } from "./rpc.ts";
export {
	type CommandOptions,
	type CommandResult,
	isAlive,
	type RunningCommand,
} from "./running-command.ts";
export { createSandbox, type Sandbox, type SandboxOptions, useSandbox } from "./sandbox.ts";
export { SHARED_CACHE } from "./scratch.ts";
export type { Terminal, TerminalOptions } from "./terminal.ts";
export { type UntidyScript, untidy } from "./untidy-model.ts";
export { waitFor } from "./wait-for.ts";
