description: Orders from the web shop
owner: shop-team
from:
  files: inbox/*/orders.csv
due: {every: 26h}
max_invalid: 5%
columns:
  order_id:
    type: bigint
    checks: [not_null, unique]
  customer_id:
    type: bigint
    checks:
      - not_null
      - references: customers.customer_id
        on_fail: quarantine
  status:
    type: text
    checks:
      - in: [pending, completed, refunded]
  amount:
    type: decimal(12,2)
    checks:
      - between: {min: 0.01, max: 999999.99}
        on_fail: quarantine
      - mean: {min: 10, max: 1000}
  created_at:
    type: timestamp
    checks: [not_null]
  shipped_at:
    type: timestamp
    checks:
      - not_null:
        where: status = 'completed'
        mostly: 0.9
  note:
    type: text
checks:
  - row_count: {min: 1}
  - name: shipped_after_created
    holds: shipped_at >= created_at
    on_fail: warn
