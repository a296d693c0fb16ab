description: The catalogue, delivered when items are added
owner: catalogue-team
from:
  files: inbox/*/products.csv
columns:
  sku:
    type: text
    checks:
      - not_null
      - unique
      - matches: '^SKU-\d{4}$'
  title:
    type: text
    checks: [not_null]
  price:
    type: decimal(8,2)
    checks:
      - min: {min: 0.50}
      - max: {max: 5000}
