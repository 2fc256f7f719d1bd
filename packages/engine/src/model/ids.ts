export interface Ids {
	runId(nowMs: number): string;
	attemptId(): string;
}

export const randomIds: Ids = {
	runId: (nowMs) => `workflow_${Math.floor(nowMs).toString(36)}_${crypto.randomUUID().slice(0, 6)}`,
	attemptId: () => crypto.randomUUID(),
};
