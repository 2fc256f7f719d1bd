export interface Row {
	measure: string;
	value: string;
	range?: string;
	target?: { text: string; met: boolean };
}

export interface Bound {
	atLeast?: number;
	atMost?: number;
}

const threeDigits = new Intl.NumberFormat("en-US", { maximumSignificantDigits: 3 });

export function count(value: number): string {
	return value.toLocaleString("en-US");
}

export function median(values: readonly number[]): number {
	const sorted = values.toSorted((a, b) => a - b);
	const middle = (sorted.length - 1) / 2;
	return ((sorted[Math.floor(middle)] ?? Number.NaN) + (sorted[Math.ceil(middle)] ?? 0)) / 2;
}

function judge(value: number, unit: string, bound: Bound | undefined): Row["target"] {
	if (!bound) return undefined;
	const { atLeast = -Infinity, atMost = Infinity } = bound;
	const limits = [
		bound.atLeast !== undefined && `≥ ${atLeast}${unit}`,
		bound.atMost !== undefined && `≤ ${atMost}${unit}`,
	];
	return { text: limits.filter(Boolean).join(", "), met: value >= atLeast && value <= atMost };
}

/** The median and the range of some samples. `unit` follows the number as it is. */
export function figure(measure: string, samples: number[], unit: string, bound?: Bound): Row {
	const value = median(samples);
	const ends = [Math.min(...samples), Math.max(...samples)];
	return {
		measure,
		value: threeDigits.format(value) + unit,
		range: samples.length > 1 ? ends.map((end) => threeDigits.format(end)).join("–") : "",
		target: judge(value, unit, bound),
	};
}

/** One median divided by another. */
export function ratio(measure: string, of: number[], to: number[], bound?: Bound): Row {
	const value = median(of) / median(to);
	return { measure, value: `${value.toFixed(2)}×`, target: judge(value, "×", bound) };
}

/** A Markdown table, padded so that it also reads well in a terminal. */
export function toTable(rows: readonly Row[]): string {
	const head = ["Measure", "Median (range)", "Target"];
	const body = rows.map(({ measure, value, range, target }) => [
		measure,
		range ? `${value} (${range})` : value,
		target ? `${target.text}: ${target.met ? "met" : "**short**"}` : "",
	]);
	const widths = head.map((title, column) =>
		Math.max(title.length, ...body.map((cells) => cells[column]?.length ?? 0)),
	);
	return [head, widths.map((width) => "-".repeat(width)), ...body]
		.map((cells) => cells.map((cell, column) => cell.padEnd(widths[column] ?? 0)))
		.map((cells) => cells.join(" | ").trimEnd())
		.join("\n");
}
