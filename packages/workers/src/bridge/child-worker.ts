import type { AgentSettings, AgentWorker, ResolvedModel } from "@piw/engine/internal";
import { remember } from "../base/waiting.ts";
import { planKey } from "../session/agent-plan.ts";
import { askChild, type Launcher } from "./child.ts";
import { converseRemotely, type RemoteSetup } from "./remote-conversation.ts";

function pin(settings: AgentSettings, { model, thinking }: ResolvedModel): AgentSettings {
	return { ...settings, model, thinking: settings.thinking ?? thinking };
}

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
			const resolved = await askChild(launchForCheck, (child) =>
				child.call("check", { inherited, settings }),
			);
			// Callers go on with the model that they were told of, which needs no second child.
			checks.set(planKey(pin(settings, resolved)), Promise.resolve(resolved));
			return resolved;
		});
	return {
		check,
		async open(settings, host) {
			// Each child reads Pi's settings afresh, and a new default must not change a run's model.
			const checked = await checks.get(planKey(settings));
			return converseRemotely(await setup(), checked ? pin(settings, checked) : settings, host);
		},
	};
}
