# A product: it is built from checked tables, and checked before it is published with them.
description: Completed orders by day
from:
  sql: |
    select ordered_on, count(*) as orders, sum(amount) as revenue
    from orders where status = 'completed' group by 1
checks:
  - holds: revenue > 0
