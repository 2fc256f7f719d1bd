import { createChildWorker } from "./bridge/child-worker.ts";
import { directLauncher } from "./bridge/direct-launcher.ts";
import { locatePi } from "./pi/locate.ts";
import { inheritanceOf, type WorkerOptions } from "./pi/sdk.ts";
import type { Backend } from "./session/access.ts";

export function createProcessWorker(options: WorkerOptions): Backend {
	return createChildWorker(async () => {
		const launch = directLauncher(locatePi(options), options);
		const inherited = inheritanceOf(options);
		return { launch, launchForCheck: launch, inherited, delegated: false };
	});
}
