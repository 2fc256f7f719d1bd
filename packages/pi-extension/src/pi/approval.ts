import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import { safeLine, safeText } from "@piw/views";

const APPROVAL_TIMEOUT_MS = 5 * 60_000;

interface ApprovalOptions {
	/** The asker's own reason to stop waiting. */
	signal?: AbortSignal;
	/** Aborts when the session closes. */
	closed: AbortSignal;
	timeoutMs?: number;
	/** Resolves once a dialog would be seen, or the signal aborts. */
	whenVisible?(signal: AbortSignal): Promise<void>;
}

export function nobodyToAsk(): DOMException {
	return new DOMException("Nobody could be asked: Pi has no open dialog.", "NotSupportedError");
}

/**
 * Pi's `confirm` gives false for a refusal, a timeout and a missing UI alike. This resolves only
 * with a person's answer. It rejects with a `TimeoutError` when the dialog goes unanswered, with a
 * `NotSupportedError` when there is no UI or it goes away, and with the reason of `signal`.
 */
export async function askApproval(
	ctx: ExtensionContext,
	{ title, message }: { title: string; message: string },
	{ signal, closed, whenVisible, timeoutMs = APPROVAL_TIMEOUT_MS }: ApprovalOptions,
): Promise<boolean> {
	if (closed.aborted || !ctx.hasUI) throw nobodyToAsk();
	const deadline = new AbortController();
	const timer = setTimeout(() => deadline.abort(), timeoutMs);
	const either = AbortSignal.any([deadline.signal, closed, ...(signal ? [signal] : [])]);
	const ask = async (): Promise<boolean> => {
		if (whenVisible) await whenVisible(either);
		return (
			!either.aborted && ctx.ui.confirm(safeLine(title), safeText(message), { signal: either })
		);
	};
	const approved = await ask().finally(() => clearTimeout(timer));
	if (approved) return true;
	signal?.throwIfAborted();
	if (closed.aborted) throw nobodyToAsk();
	if (deadline.signal.aborted) {
		throw new DOMException("Nobody answered the request for approval in time.", "TimeoutError");
	}
	return false;
}
