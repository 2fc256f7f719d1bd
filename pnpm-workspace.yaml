packages:
  - packages/*
  - workflows

# pnpm would otherwise try to fetch the optional peer @agwab/pi-subagent.
autoInstallPeers: false

allowBuilds:
  esbuild: false
  protobufjs: false

catalog:
  "@babel/parser": ^7.29.0
  "@earendil-works/pi-tui": ^1.10.0
  "@jitl/quickjs-wasmfile-release-sync": ^0.32.0
  # For the SARIF schema that it holds.
  "@microsoft/jest-sarif": 1.0.0-beta.0
  # The version that pi-web-access pins, so that an install has one copy.
  "@modelcontextprotocol/sdk": 1.32.1
  "@opentelemetry/api": ^1.10.0
  "@opentelemetry/exporter-trace-otlp-grpc": ^0.302.0
  "@opentelemetry/exporter-trace-otlp-http": ^0.302.0
  "@opentelemetry/exporter-trace-otlp-proto": ^0.302.0
  "@opentelemetry/resources": ~3.1.2
  "@opentelemetry/sdk-trace": ~3.1.2
  "@types/better-sqlite3": 9.6.0
  # Needed at run time: `piw init` points a project's tsconfig at it.
  "@types/node": ^22.19.0
  "@valibot/to-json-schema": ^1.8.1
  ajv: ^8.20.0
  ajv-formats: ^3.0.1
  better-sqlite3: ^13.2.0
  croner: ^11.0.0
  encoding-sniffer: ^1.0.2
  es-module-lexer: ^3.0.6
  html-to-text: ^10.0.1
  htmlparser2: ^10.1.0
  ipaddr.js: ^2.5.0
  fastest-levenshtein: ^1.0.16
  jiti: ^2.7.0
  jsonc-parser: ^3.3.1
  jsonrepair: ^3.15.0
  marked: ^18.0.11
  p-limit: ^7.3.3
  # Exact, because @piw/workers loads one of its internal modules.
  pi-web-access: 0.48.0
  quickjs-emscripten-core: ^0.32.0
  randexp: ^0.6.1
  sucrase: ^3.35.1
  undici: ^8.14.1
  unpdf: ^1.9.1
  valibot: ^1.6.0
  vite: ^8.4.6
  vitest: 5.1.2
  yaml: ^2.9.1
