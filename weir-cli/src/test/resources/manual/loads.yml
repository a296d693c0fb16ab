scenarios:
  - steps:
      - write:
          tables/customers.yml: 'from: {files: customers.csv}'
          customers.csv: "customer_id\n7\n"
          in/1.csv: "order_id,customer_id,country,created_at,updated_at\n1,7,NO,2026-03-01,2\n2,8,DE,2026-04-01,1\n"
          in/2.csv: "order_id,customer_id,country,created_at,updated_at\n1,7,SE,2026-03-01,1\n"
        block: 'load: merge'
        as: tables/merged.yml
        within: &from "from: {files: in/*.csv}\nextra_columns: keep\n$BLOCK"
      - {block: 'on_fail: wait', as: tables/waits.yml, within: *from}
      - {block: partition_by, as: tables/parted.yml, within: *from}
      - run:
          - weir run --no-docs
          - weir sql "select m.country, w.customer_id from merged m, waiting.waits w" --format csv
        says: NO,8
  - steps:
      - write:
          in/1.csv: "op,order_id,updated_at\nI,1,1\nI,2,1\nD,1,2\n"
        block: 'delete_when: op'
        as: tables/orders.yml
        within: *from
      - run: [weir run --no-docs]
        says: 3 loaded (1 deleted, 1 superseded)
