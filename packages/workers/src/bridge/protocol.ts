import type {
	AgentMessage,
	AgentSettings,
	AgentTool,
	AgentToolResult,
	AgentTurn,
	GuardQuestion,
	JsonObject,
	RemoteCall,
	RemoteResult,
	RequestQuote,
	RequestResult,
	ResolvedModel,
	ToolUse,
	WorkerTurn,
} from "@piw/engine/internal";
import type { Clearance } from "@piw/workspace/internal";
import type { Inheritance } from "../pi/sdk.ts";
import type { ClearedCommand } from "../session/access.ts";
import type { CommandRequest } from "../session/commands.ts";
import type { PiDescription } from "../session/describe.ts";

export interface Checked {
	resolved: ResolvedModel;
	/** The installed extensions that the agent's own child must load. */
	needed: string[];
}

/** What the owner may ask of a Pi child. */
export interface ChildMethods {
	identify(params: null): { pid: number; packageDir: string };
	describe(params: Inheritance): PiDescription;
	check(params: { inherited: Inheritance; settings: AgentSettings }): Checked;
	clearCommand(params: {
		inherited: Inheritance;
		settings: AgentSettings;
		command: string;
	}): ClearedCommand;
	open(params: {
		inherited: Inheritance;
		settings: AgentSettings;
		tools: Pick<AgentTool, "name" | "description" | "parameters" | "repeatable" | "runsAlone">[];
		history: readonly WorkerTurn[] | undefined;
		isRemote: boolean;
		wasHeld: boolean | undefined;
		/** Whether to print replies as Pi's JSON mode does, for a launcher that records them. */
		printReplies: boolean;
	}): void;
	/** With no message, retries. Cancelling the call aborts the turn. */
	turn(params: { message?: AgentMessage; isStored?: boolean }): AgentTurn;
	commandOutput(params: { command: number; base64: string }): void;
	/** Closes the conversation and exits. */
	quit(params: null): void;
}

/** What a Pi child may ask of the owner. */
export interface OwnerMethods {
	admit(params: { quote?: RequestQuote }): { permit: number; maxOutputTokens?: number };
	finish(params: { permit: number; result: RequestResult }): void;
	record(params: WorkerTurn): void;
	interjections(params: null): string[];
	confirm(params: GuardQuestion): string | undefined;
	before(params: ToolUse): void;
	callRemote(params: RemoteCall): RemoteResult | undefined;
	clear(params: ToolUse): Clearance;
	searched(params: { use: ToolUse; hash: string }): void;
	writeFile(params: { path: string; content: string }): void;
	tool(params: { name: string; callId: string; input: JsonObject }): AgentToolResult;
	command(params: { command: number; request: CommandRequest }): number;
	text(params: string): void;
	activity(params: { text: string; input?: object }): void;
	stderr(params: string): void;
}

/** pi-subagent passes its child no environment of ours, so the address travels as the prompt. */
export function addressPrompt(socketPath: string): string {
	return `piw-bridge=${Buffer.from(socketPath).toString("base64url")}`;
}

export function addressIn(argv: string[]): string {
	const [, encoded = ""] = /piw-bridge=([\w-]+)/.exec(argv.at(-1) ?? "") ?? [];
	return Buffer.from(encoded, "base64url").toString();
}
