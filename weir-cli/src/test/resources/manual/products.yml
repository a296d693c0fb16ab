scenarios:
  - replace: {release = 12: release = 1}
    steps:
      - write:
          tables/orders.yml: '{from: {files: orders.csv}, watermark: day}'
          tables/customers.yml: '{from: {files: customers.csv}, watermark: day}'
          tables/contracts.yml: 'from: {files: contracts.csv}'
          orders.csv: "customer_id,amount,day\n7,5,2026-03-01\n8,6,2026-03-01\n"
          customers.csv: "customer_id,country,day\n7,NO,2026-03-01\n8,DE,2026-03-01\n"
          contracts.csv: "customer_id\n7\n"
        block: '# tables/customer_revenue.yml'
        run: weir run --no-docs
      - {block: weir sql, says: DE}
  - steps:
      - write:
          tables/orders.yml: 'from: {files: orders.csv}'
          orders.csv: "customer_id,amount,status\n7,250,paid\n7,100,open\n"
        block: '# tables/marts/revenue.yml'
      - {block: '-- tables/marts/revenue.sql', as: tables/marts/revenue.sql}
      - block: '# weir.yml'
        run: [weir run --no-docs, weir sql 'select revenue from revenue']
        says: '2.5'
