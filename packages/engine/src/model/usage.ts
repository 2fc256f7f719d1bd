export interface Usage {
	tokens: number;
	costUsd: number;
	/** Some of it is piw's estimate: a request was cut off, or its provider reported no usage. */
	estimated?: true;
}

/** A reply's usage. `tokens` is the total, and the other counts are its parts. */
export interface ReplyUsage extends Usage {
	inputTokens?: number;
	outputTokens?: number;
	cacheReadTokens?: number;
	cacheWriteTokens?: number;
}

export const NO_USAGE: Usage = Object.freeze({ tokens: 0, costUsd: 0 });

export function addUsage(a: Usage, b: Usage): Usage {
	const sum = { tokens: a.tokens + b.tokens, costUsd: a.costUsd + b.costUsd };
	return a.estimated || b.estimated ? { ...sum, estimated: true } : sum;
}

export function times({ tokens, costUsd }: Usage, factor: number): Usage {
	return { tokens: tokens * factor, costUsd: costUsd * factor };
}

export function larger(a: Usage, b: Usage): Usage {
	return { tokens: Math.max(a.tokens, b.tokens), costUsd: Math.max(a.costUsd, b.costUsd) };
}

export function storedUsage(row: { tokens: number; costUsd: number; hasEstimates: number }): Usage {
	const { tokens, costUsd } = row;
	return row.hasEstimates ? { tokens, costUsd, estimated: true } : { tokens, costUsd };
}
