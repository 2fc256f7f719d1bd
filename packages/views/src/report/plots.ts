import type { RunView } from "@piw/engine";
import { formatCount } from "@piw/updates-core";
import type { RunSource } from "../run/source.ts";
import { type Sample, type Track, trackFacts, trackHistory, tracksOf } from "../run/tracks.ts";
import { formatDuration, plural } from "../style/figures.ts";
import { type Html, html, titled } from "./html.ts";

const LIMITS = { plots: 48, samples: 20_000, points: 300 };
const [WIDTH, HEIGHT] = [300, 80];

function plot(samples: Sample[]): Html | undefined {
	const unit = samples.findLast(({ data }) => data.unit)?.data.unit;
	const counted = samples.filter(({ data }) => data.completed !== undefined && data.unit === unit);
	const [first, last] = [counted[0], counted.at(-1)];
	if (!first || !last || first === last) return undefined;
	const origin = Date.parse(first.at);
	const lengthMs = Math.max(1, Date.parse(last.at) - origin);
	const top = counted.reduce(
		(most, { data }) => Math.max(most, data.total ?? data.completed ?? 0),
		0,
	);
	const stride = Math.ceil(counted.length / LIMITS.points);
	const points = counted
		.filter((sample, index) => index % stride === 0 || sample === last)
		.map(({ at, data }) => {
			const x = ((Date.parse(at) - origin) / lengthMs) * WIDTH;
			return `${x.toFixed(1)},${(HEIGHT * (1 - (data.completed ?? 0) / (top || 1))).toFixed(1)}`;
		})
		.join(" ");
	return html`<svg viewBox="0 0 ${WIDTH} ${HEIGHT}" preserveAspectRatio="none" role="img" aria-label="Work done over time">
		<polygon points="0,${HEIGHT} ${points} ${WIDTH},${HEIGHT}"/><polyline points="${points}"/></svg>
		<small>${plural(counted.length, "update")} over ${formatDuration(lengthMs)} · the top line is ${formatCount(top)} ${unit}</small>`;
}

export function progressPlots(source: RunSource, view: RunView, now: number): Html | undefined {
	const figure = (track: Track, index: number): Html => {
		const samples =
			index < LIMITS.plots
				? trackHistory(source, view.runId, track.estimate.key, LIMITS.samples)
				: [];
		return html`<figure><figcaption><b>${track.label}</b><br>${trackFacts(track, now).replaceAll("  ", " · ")}</figcaption>${plot(samples)}</figure>`;
	};
	const figures = tracksOf(view).map(figure);
	return figures.length > 0
		? titled("Progress", html`<div class="plots">${figures}</div>`)
		: undefined;
}
