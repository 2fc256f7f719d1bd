import { createHook } from "node:async_hooks";
import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";

/** A frame in piw's own code, built or from source. */
const OURS = /[\\/](?:packages|@piw)[\\/](?!testing)[\w-]+[\\/](?:dist|src)[\\/]/;

/** A Pi extension whose `/timers` reports where piw's live timers were set, unreferenced ones too. */
export default function timerProbe(pi: ExtensionAPI): void {
	const timers = new Map<{ _destroyed?: boolean }, string>();
	createHook({
		init(_id, type, _trigger, timer) {
			if (type !== "Timeout") return;
			const frames = new Error().stack?.split("\n").slice(2) ?? [];
			const setter = frames.find((frame) => !frame.includes("node:"));
			if (setter && OURS.test(setter)) timers.set(timer, setter.trim());
		},
	}).enable();
	pi.registerCommand("timers", {
		async handler(_line, ctx) {
			const live = [...timers].filter(([timer]) => !timer._destroyed).map(([, setter]) => setter);
			ctx.ui.notify(`timers ${JSON.stringify(live)}`);
		},
	});
}
