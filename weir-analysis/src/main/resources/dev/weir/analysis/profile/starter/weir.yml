# Settings for the whole project. All are optional.
# lake: lake        # where Weir keeps raw copies, tables and reports
# engine: duckdb
# memory: 4GB       # the engine spills to disk beyond this
