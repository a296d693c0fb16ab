scenarios:
  - steps:
      - use: orders
        write:
          tables/revenue.yml: 'from: {sql: select sum(amount) as total from orders}'
        block: weir run revenue
        says: ['The run includes orders', Release 2 has new data for revenue]
      - run: weir run
      - {block: weir drop customers, says: Release 4 no longer has customers}
