import type { Benchmark } from "../harness/benchmark.ts";
import { agents } from "./agents.ts";
import { board } from "./board.ts";
import { eventLoop } from "./event-loop.ts";
import { extensions } from "./extensions.ts";
import { forecast } from "./forecast.ts";
import { memory } from "./memory.ts";
import { piStartup } from "./pi-startup.ts";
import { rerun } from "./rerun.ts";
import { runners } from "./runners.ts";
import { scaling } from "./scaling.ts";
import { scripts } from "./scripts.ts";
import { status } from "./status.ts";
import { fanOut, series } from "./throughput.ts";
import { tokens } from "./tokens.ts";
import { turns } from "./turns.ts";
import { updates } from "./updates.ts";

/** In the order of docs/performance.md. */
export const BENCHMARKS: readonly Benchmark[] = [
	agents,
	extensions,
	tokens,
	series,
	fanOut,
	scaling,
	turns,
	rerun,
	scripts,
	runners,
	updates,
	memory,
	status,
	board,
	piStartup,
	eventLoop,
	forecast,
];
