scenarios:
  - steps:
      - use: orders
      - use: parquet
        write: {linked.yml: 'checks: [{sql: select * from customers where false}]'}
        block: weir check orders.csv
      - write:
          a.csv: "country,status,amount\nNO,paid,5\nNO,paid,-1\nDE,refunded,-1\n"
        block: 'max_failures: 20'
        as: a.yml
        run: weir check a.csv --suite a.yml
        says: [amount_between, 2 of 2 groups failed]
      - write:
          b.jsonl: '{"order_id": 1, "address": {"city": "Oslo"}, "items": [{"sku": "a", "quantity": 0}]}'
        block: address.city
        as: b.yml
        run: weir check b.jsonl --suite b.yml
        exits: 1
        says: 'items[].quantity'
      - write: {c.csv: "surname\nO'Neil\nNeil\n"}
        block: 'define:'
        as: c.yml
        run: weir check c.csv --suite c.yml
        exits: 1
        says: surname must start with
  - steps:
      - write: {in/2026-03-01.csv: "country,amount\nNO,5\n"}
        block: 'anomaly: mean'
        as: tables/orders.yml
        within: "from: {files: in/*.csv}\n$BLOCK"
        run: weir run --no-docs
        says: history
  - slow: true
    env: {CLASSPATH: '%CLASSPATH%'}
    steps:
      - write:
          META-INF/services/dev.weir.core.catalog.CheckProvider: OwnChecks
          codes.csv: "code\nab\naB\n"
          codes.yml: 'columns: {code: {checks: [lower_case]}}'
        block: implements CheckProvider
        as: OwnChecks.java
        within: |
          import dev.weir.core.catalog.*;
          import dev.weir.core.check.*;
          import dev.weir.core.sql.*;
          import java.util.*;
          $BLOCK
        run:
          - javac -proc:none OwnChecks.java
          - jar cfM own-checks.jar OwnChecks.class META-INF
      - {block: WEIR_CLASSPATH, exits: 1, says: code must be in lower case}
