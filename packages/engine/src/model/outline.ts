/** A node or a stage. Its tasks are alike in cost and duration. */
export interface OutlineGroup {
	id: string;
	/** The node or stage type, for display. */
	kind: string;
	/** The container that holds it: an include, a dag or a loop. */
	parent?: string;
	/** How many of its tasks may run at once. Absent means the run's width. */
	width?: number;
	/**
	 * How many more tasks it will get, beyond those added so far:
	 * - `none` (the default): no more;
	 * - `unknown`: a fan-out that has not been expanded, or a controller that may add work;
	 * - `open`: the same, but its tasks so far are worth a forecast of their own;
	 * - `per-round`: one in each further round of its parent;
	 * - `per-visit`: one each time that a route leads to it.
	 */
	grows?: "none" | "unknown" | "open" | "per-round" | "per-visit";
	/** A loop's upper bound. */
	maxRounds?: number;
	model?: string;
	statusDetail?: string;
}

export interface OutlineEdge {
	from: string;
	to: string;
	/** `data` and `order` make `to` wait for `from`. Of a group's `route`s, one is taken. */
	kind: "data" | "order" | "route";
	label?: string;
}

/** The shape of a run, in terms that need no plan to read. */
export interface Outline {
	/** How many tasks may run at once. */
	width: number;
	/** In display order. */
	groups: OutlineGroup[];
	edges: OutlineEdge[];
}
