import type { AgentTool } from "@piw/engine/internal";
import { clip } from "../clip.ts";
import { LIMITS } from "../limits.ts";

/** Counts the web text that one task is shown. */
export class VisibleBudget {
	#used = 0;
	#truncated = false;

	get remaining(): number {
		return LIMITS.taskChars - this.#used;
	}

	/** Gives as much of the text as the task may still see. */
	spend(text: string): string {
		const shown = clip(text, this.remaining);
		this.#used += shown.length;
		this.#truncated ||= shown.length < text.length;
		return shown;
	}

	/** Has a tool note the count with each result, so that a task that goes on does not start at zero. */
	carriedBy(tool: AgentTool): AgentTool {
		return {
			...tool,
			execute: async (...call) => ({ ...(await tool.execute(...call)), details: this.#used }),
			restore: (used) => {
				this.#used = Math.max(this.#used, Number(used));
			},
		};
	}

	report(): { limit: number; used: number; remaining: number; truncated: boolean } {
		const { remaining } = this;
		const truncated = this.#truncated || remaining === 0;
		return { limit: LIMITS.taskChars, used: this.#used, remaining, truncated };
	}
}

/** How much each of the `count` snippets or previews of one call may show. */
export function listingShare(count: number, maxChars: number): number {
	return Math.min(maxChars, Math.floor(LIMITS.listingChars / count));
}
