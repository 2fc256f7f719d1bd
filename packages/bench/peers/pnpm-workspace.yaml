# A workspace of its own, so that the repository's install leaves the peers out.
autoInstallPeers: false

# LangGraph gets piw's driver, so both run the same SQLite and nothing needs a compiler.
overrides:
  better-sqlite3: 13.2.0
