import type { AgentSettings, AgentWorker, ResolvedModel } from "@piw/engine";
import { planKey } from "../session/agent-plan.ts";
import { remember } from "../waiting.ts";
import { askChild, type Launcher } from "./child.ts";
import { converseRemotely, type RemoteSetup } from "./remote-conversation.ts";

/** Checks run in a child too: they load extensions, and must see what a conversation will see. */
export function createChildWorker(
	prepare: () => Promise<RemoteSetup & { launchForCheck: Launcher }>,
): Omit<AgentWorker, "name"> {
	const setups = new Map<string, ReturnType<typeof prepare>>();
	const checks = new Map<string, Promise<ResolvedModel>>();
	const setup = (): ReturnType<typeof prepare> => remember(setups, "", prepare);
	const check = (settings: AgentSettings): Promise<ResolvedModel> =>
		remember(checks, planKey(settings), async () => {
			const { launchForCheck, inherited } = await setup();
			return askChild(launchForCheck, (child) => child.call("check", { inherited, settings }));
		});
	return {
		check,
		async open(settings, host) {
			// Each child reads Pi's settings afresh, and a new default must not change a run's model.
			const { model, thinking } = await check(settings);
			const pinned = { ...settings, model, thinking: settings.thinking ?? thinking };
			return converseRemotely(await setup(), pinned, host);
		},
	};
}
