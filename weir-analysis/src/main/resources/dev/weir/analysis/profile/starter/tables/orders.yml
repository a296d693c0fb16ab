# The file's name is the table's name.
description: Orders, one file a night
from:
  files: inbox/*/orders.csv
max_invalid: 1%                 # of records that do not parse; more block the delivery
columns:
  order_id:
    type: bigint
    checks: [not_null, unique]  # a failed check blocks the delivery, unless on_fail says otherwise
  ordered_on:
    type: date
    checks: [not_null]
  status:
    type: text
    checks:
      - in: [pending, completed, refunded]
        on_fail: warn
  amount:
    type: decimal(12,2)
    checks:
      - between: {min: 0.01}
        on_fail: quarantine     # set such rows aside and publish the rest
checks:
  - row_count: {min: 1}
