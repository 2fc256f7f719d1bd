import type { Caller } from "@piw/host";
import { safeText } from "@piw/views";
import { askApproval, nobodyToAsk } from "./approval.ts";
import type { Session } from "./session.ts";

/**
 * What the host needs to know of a session for one command. A run keeps these after the session
 * has closed, so nothing here holds on to Pi's `ctx`.
 */
export function callerOf(session: Session, by: Caller["by"], signal?: AbortSignal): Caller {
	const { project, conversationId, closed } = session;
	const { pi, ctx, sdk } = session.inPi;
	const confirm: Caller["confirm"] = async (request, askersSignal) => {
		const current = await project.nearestSession(conversationId);
		if (!current) throw nobodyToAsk();
		return askApproval(current.inPi.ctx, request, {
			signal: askersSignal,
			closed: current.closed,
			whenVisible: (either) => current.board.whenClosed(either),
		});
	};
	return {
		by,
		conversationId,
		pi: {
			sdk,
			modelRegistry: ctx.modelRegistry,
			projectTrusted: ctx.isProjectTrusted(),
			model: ctx.model,
			thinking: pi.getThinkingLevel(),
			tools: pi.getAllTools(),
			args: process.argv.slice(2),
		},
		signal: signal ? AbortSignal.any([signal, closed]) : closed,
		...(ctx.hasUI && { confirm }),
		...(ctx.mode === "tui" && by !== "model" && { theme: ctx.ui.theme }),
		log(text) {
			void project
				.nearestSession(conversationId)
				.then((current) => current?.print({ text: safeText(text), isAside: true }));
		},
	};
}
