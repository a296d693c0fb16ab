scenarios:
  - steps:
      - use: orders
      - use: parquet
        write:
          gx/expectations/orders.json: &suite |
            {"name": "orders", "suite_parameters": {"rows": 2}, "expectations": [
              {"type": "expect_table_row_count_to_be_between", "kwargs": {"max_value": {"$PARAMETER": "rows"}}}]}
          orders.json: *suite
          linked.json: |
            {"name": "linked", "expectations": [{"type": "unexpected_rows_expectation",
              "kwargs": {"unexpected_rows_query": "select * from {batch}, customers where false"}}]}
        block: weir check orders.parquet
        says: '"max_value" : 1000'
      - {block: 'suite: gx', as: tables/orders.yml, run: weir run --no-docs --json, says: row_count}
