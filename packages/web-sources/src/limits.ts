export const LIMITS = {
	snippetChars: 240,
	previewChars: 800,
	readChars: 1_200,
	/** What the snippets or previews of one call share, so that a batch leaves room for reads. */
	listingChars: 2_400,
	taskChars: 12_000,
	titleChars: 200,
	quoteChars: 4_000,
	urlChars: 4_096,
	batchItems: 20,
	pageChars: 1_000_000,
	htmlChars: 5_000_000,
	htmlDepth: 1_000,
	responseBytes: 20 * 1024 * 1024,
	fetchMs: 30_000,
	redirects: 10,
	concurrentFetches: 8,
} as const;
