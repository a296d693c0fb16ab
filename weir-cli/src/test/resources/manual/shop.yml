scenarios:
  - slow: true
    steps:
      - use: shop
      - {block: weir run -C examples/shop, says: [Release 1, 14 records]}
      - {block: quarantine.orders, says: '19.999'}
      - {block: bad-night, exits: [0, 1], says: [No table changed, '5070', lost]}
      - {run: weir status -C examples/shop, exits: 1}
      - block: weir skip
      - {block: --release 1, says: [Release 2, '173']}
      - block: orders-to-mend.csv
      - run: sed -i 's/,-69.26,/,69.26,/' orders-to-mend.csv
      - {block: weir readmit, says: ['-69.26 -> 69.26', takes 1 record of orders, takes 2 records]}
      - {block: weir test, says: 2 passed}
      - run:
          - sed -i 's/c.country/lower(c.country) as country/' examples/shop/tables/customer_revenue.yml
          - weir test -C examples/shop
      - {block: weir plan, says: [40 changed, country in 40 rows]}
      - run: [weir status -C examples/shop orders --ready, sed -i s/26h/1s/ examples/shop/tables/orders.yml]
      - {block: --ready, exits: 1, says: late orders}
