description: The items of each order
owner: shop-team
from:
  files: inbox/*/order_lines.csv
max_invalid: 2
key: [order_id, line]
columns:
  order_id:
    type: bigint
    checks:
      - references: orders.order_id
        on_fail: quarantine
  line:
    type: int
  sku:
    type: text
    checks:
      - references: products.sku
        on_fail: quarantine
        max_failures: 5
  quantity:
    type: int
    checks:
      - between: {min: 1, max: 100}
  unit_price:
    type: decimal(8,2)
