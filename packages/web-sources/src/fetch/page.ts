export interface PageText {
	title: string;
	text: string;
	/** The page goes on past `text`. */
	truncated: boolean;
}

/** A page's text, or where a page that only points elsewhere leads. */
export type PageReading = PageText | { redirect: string };
