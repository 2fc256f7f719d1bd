#!/usr/bin/env node
import { load } from "./load.js";

await load("packages/cli/src/bin.ts");
