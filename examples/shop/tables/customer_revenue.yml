description: Completed orders and revenue for each customer
owner: finance
from:
  sql: |
    select c.customer_id, c.country, count(*) as orders, cast(sum(o.amount) as decimal(38,2)) as revenue
    from customers c join orders o using (customer_id)
    where o.status = 'completed'
    group by 1, 2
checks:
  - unique: customer_id
  - name: revenue_adds_up
    description: Revenue equals the total of all completed orders
    sql: |
      select * from
        (select sum(revenue) as revenue from customer_revenue),
        (select sum(amount) as ordered from orders where status = 'completed')
      where revenue is distinct from ordered
tests:
  - name: only_completed_orders_count
    given:
      customers: [{customer_id: 1, country: DE}]
      orders:
        - {customer_id: 1, status: completed, amount: 10.50}
        - {customer_id: 1, status: refunded, amount: 99}
    expect: [{customer_id: 1, orders: 1, revenue: 10.50}]
  - name: revenue_without_a_customer_is_caught
    given:
      orders: [{customer_id: 2, status: completed, amount: 5}]
    fails: [revenue_adds_up]
