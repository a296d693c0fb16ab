# Nothing to set: the lake goes to ./lake, and the engine is DuckDB.
