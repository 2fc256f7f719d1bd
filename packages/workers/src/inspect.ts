import { askChild } from "./bridge/child.ts";
import { directLauncher } from "./bridge/direct-launcher.ts";
import { locatePi } from "./pi/locate.ts";
import { joinHost } from "./pi/runtime.ts";
import { inheritanceOf, type WorkerOptions } from "./pi/sdk.ts";
import { describePi, type PiDescription, problemOf } from "./session/describe.ts";
import { findSubagentApi } from "./subagent-worker.ts";

export interface PiReport extends PiDescription {
	/** Absent when there is no Pi. */
	path?: string;
	/** Absent when `@agwab/pi-subagent` is not installed, which is no problem in itself. */
	subagentPath?: string;
}

/** Says what agents would run on, and what stands in their way. Never rejects; spends nothing. */
export async function inspectPi(options: WorkerOptions): Promise<PiReport> {
	const subagentPath = findSubagentApi();
	let path: string | undefined;
	try {
		const location = locatePi(options);
		const inherited = inheritanceOf(options);
		path = location.path;
		// A child, so that an extension that crashes is a finding, and a compiled Pi can answer too.
		const description = options.host
			? await describePi(await joinHost(options.host, inherited))
			: await askChild(directLauncher(location, options), (child) =>
					child.call("describe", inherited),
				);
		return { ...description, path, subagentPath };
	} catch (error) {
		return { path, subagentPath, models: [], clashes: [], problems: [problemOf(error)] };
	}
}
