export const LIMITS = {
	/** A search hit, a fetched page's preview and a passage that is read. */
	snippetChars: 240,
	previewChars: 800,
	readChars: 1_200,
	/** What the snippets or previews of one call share, so that a batch leaves room for reads. */
	listingChars: 2_400,
	/** A task's visible budget. One that has spent it can still fetch pages for later tasks. */
	taskChars: 12_000,
	titleChars: 200,
	quoteChars: 4_000,
	urlChars: 4_096,
	batchItems: 20,
	/** The text that is kept of a page, out of the first `htmlChars` of its HTML. */
	pageChars: 1_000_000,
	htmlChars: 5_000_000,
	htmlDepth: 1_000,
	/** After decompression. */
	responseBytes: 20 * 1024 * 1024,
	fetchMs: 30_000,
	redirects: 10,
	concurrentFetches: 8,
} as const;
