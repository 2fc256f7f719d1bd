import type { KeyId } from "@earendil-works/pi-tui";
import type { RunView } from "@piw/engine";
import type { Settings } from "@piw/host";
import { createWidget, type Widget } from "@piw/views";
import type { PiSession } from "./modules.ts";

const KEY = "piw";
/** An RPC client does not say how wide it is. */
const RPC_WIDTH = 80;

interface ScrollKeys {
	up: string;
	down: string;
}

const DEFAULT_KEYS: ScrollKeys = { up: "shift+up", down: "shift+down" };

function hintFor({ up, down }: ScrollKeys): string {
	const modifiers = up.replace(/up$/, "");
	return down === `${modifiers}down` ? `${modifiers}↑/↓` : `${up}/${down}`;
}

/** The widget above the editor. It exists, and takes its keys, only while it has runs to show. */
export class LiveWidget {
	#keys = DEFAULT_KEYS;
	readonly #session: PiSession;
	#shown: { widget: Widget; redraw(): void; release?(): void } | undefined;

	constructor(session: PiSession) {
		this.#session = session;
	}

	/** Throws for a name that is no key, which would otherwise never match. */
	useKeys({ scrollUpKey, scrollDownKey }: Pick<Settings, "scrollUpKey" | "scrollDownKey">): void {
		const names = Object.values(this.#session.tui.Key).map((name) => String(name).toLowerCase());
		for (const [setting, key] of Object.entries({ scrollUpKey, scrollDownKey })) {
			const base = key?.toLowerCase().replace(/^((ctrl|shift|alt|super)\+)+/, "");
			if (base === undefined || base.length === 1 || names.includes(base)) continue;
			throw new Error(`${setting} in piw.json must name a key, such as "alt+j" or "shift+down".`);
		}
		this.#keys = { up: scrollUpKey ?? DEFAULT_KEYS.up, down: scrollDownKey ?? DEFAULT_KEYS.down };
	}

	show(views: readonly RunView[]): void {
		const { ctx, tui } = this.#session;
		if (views.length === 0) {
			if (this.#shown) ctx.ui.setWidget(KEY, undefined);
			this.#shown?.release?.();
			this.#shown = undefined;
			return;
		}
		this.#shown ??=
			ctx.mode === "tui"
				? this.#inTerminal(createWidget({ tui, scrollHint: hintFor(this.#keys) }))
				: this.#overRpc(createWidget({ tui }));
		this.#shown.widget.show(views);
		this.redraw();
	}

	/** Moves the clocks on. */
	redraw(): void {
		this.#shown?.redraw();
	}

	#inTerminal(widget: Widget): { widget: Widget; redraw(): void; release(): void } {
		const { ctx, tui } = this.#session;
		let requestRender = (): void => {};
		ctx.ui.setWidget(KEY, (screen, theme) => {
			requestRender = () => screen.requestRender();
			const render = (width: number): string[] =>
				width > 2 ? widget.render(width - 2, theme).map((line) => ` ${line}`) : [];
			return { render, invalidate() {} };
		});
		const release = ctx.ui.onTerminalInput((data) => {
			const direction = (["up", "down"] as const).find((name) =>
				tui.matchesKey(data, this.#keys[name] as KeyId),
			);
			if (!direction || tui.isKeyRelease(data)) return undefined;
			widget.scroll(direction);
			requestRender();
			return { consume: true };
		});
		return { widget, redraw: () => requestRender(), release };
	}

	#overRpc(widget: Widget): { widget: Widget; redraw(): void } {
		let last = "";
		const redraw = (): void => {
			const lines = widget.render(RPC_WIDTH);
			if (lines.join("\n") !== last) this.#session.ctx.ui.setWidget(KEY, lines);
			last = lines.join("\n");
		};
		return { widget, redraw };
	}
}
