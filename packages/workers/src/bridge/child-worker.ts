import type { AgentSettings, ResolvedModel } from "@piw/engine/internal";
import { remember } from "../base/waiting.ts";
import type { Backend } from "../session/access.ts";
import { planKey } from "../session/agent-plan.ts";
import type { Handlers } from "./channel.ts";
import { askChild, bootChild, type Launcher } from "./child.ts";
import type { Checked, OwnerMethods } from "./protocol.ts";
import { converseRemotely, type RemoteSetup } from "./remote-conversation.ts";

function pin(settings: AgentSettings, { model, thinking }: ResolvedModel): AgentSettings {
	return { ...settings, model, thinking: settings.thinking ?? thinking };
}

/** Checks run in a child too: they load extensions, and must see what a conversation will see. */
export function createChildWorker(
	prepare: () => Promise<RemoteSetup & { launchForCheck: Launcher }>,
): Backend {
	const setups = new Map<string, ReturnType<typeof prepare>>();
	const checks = new Map<string, Promise<Checked>>();
	const setup = (): ReturnType<typeof prepare> => remember(setups, "", prepare);
	const check = (settings: AgentSettings): Promise<Checked> =>
		remember(checks, planKey(settings), async () => {
			const { launchForCheck, inherited } = await setup();
			const checked = await askChild(launchForCheck, (child) =>
				child.call("check", { inherited, settings }),
			);
			// Callers go on with the model that they were told of, which needs no second child.
			checks.set(planKey(pin(settings, checked.resolved)), Promise.resolve(checked));
			return checked;
		});
	return {
		check: async (settings) => (await check(settings)).resolved,
		async clearCommand(settings, command, confirm) {
			const { launchForCheck, inherited } = await setup();
			const some: Partial<Handlers<OwnerMethods>> = { confirm };
			const handlers = some as Handlers<OwnerMethods>;
			// A guard may wait for a person, which must not count as booting.
			const { child } = await bootChild(launchForCheck, { handlers }, (one) =>
				one.call("identify", null),
			);
			return child.call("clearCommand", { inherited, settings, command }).finally(child.stop);
		},
		async open(settings, host, access) {
			// Each child reads Pi's settings afresh, and a new default must not change a run's model.
			const checked = await checks.get(planKey(settings));
			const { inherited, ...how } = await setup();
			const remote = { ...how, inherited: { ...inherited, needed: checked?.needed } };
			const pinned = checked ? pin(settings, checked.resolved) : settings;
			return converseRemotely(remote, pinned, host, access);
		},
	};
}
