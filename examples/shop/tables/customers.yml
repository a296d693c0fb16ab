description: Accounts opened in the web shop
owner: crm-team
from:
  files: inbox/*/customers.csv
columns:
  customer_id:
    type: bigint
    checks: [not_null, unique]
  email:
    type: text
    sensitive: true
    checks:
      - matches: '^[^@\s]+@[^@\s]+\.\w+$'
        on_fail: warn
  country:
    type: text
    checks:
      - not_null
      - in: [DE, FR, KZ, NO, US]
  postcode:
    type: text
  joined_on:
    type: date
