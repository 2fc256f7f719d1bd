import { fileURLToPath } from "node:url";
import type { ModelRequest } from "./model-script.ts";
import type { PiRpc } from "./rpc.ts";
import type { Sandbox } from "./sandbox.ts";

/** Load this extension before piw's, to use `liveTimers`. */
export const TIMER_PROBE = fileURLToPath(new URL("timer-probe.ts", import.meta.url));

/** Where each timer that piw now holds was set. */
export async function liveTimers(pi: PiRpc): Promise<string[]> {
	const from = pi.records.length;
	await pi.prompt("/timers");
	const report = await pi.waitFor(({ message }) => String(message).startsWith("timers "), from);
	return JSON.parse(String(report.message).slice("timers ".length));
}

/** The characters that an extension or a package adds to every request, with the tools it adds. */
export async function promptCost(
	box: Sandbox,
	source: string,
): Promise<{ chars: number; tools: string[]; system: string }> {
	const requestWith = async (extensions: string[]): Promise<ModelRequest> => {
		await box.piPrint("Hello", { extensions });
		return box.model.requests.at(-1) as ModelRequest;
	};
	const size = ({ system, body }: ModelRequest): number =>
		system.length + JSON.stringify(body.tools).length;
	const bare = await requestWith([]);
	const loaded = await requestWith([source]);
	const tools = loaded.tools.filter((name) => !bare.tools.includes(name));
	return { chars: size(loaded) - size(bare), tools, system: loaded.system };
}
