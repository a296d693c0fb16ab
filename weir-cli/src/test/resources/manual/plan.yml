elsewhere:
  gh pr comment: 'not run: it needs GitHub'
scenarios:
  - steps:
      - write:
          tables/orders.yml: "from: {files: 'inbox/*.csv'}\ncolumns: {id: int, status: text, cents: int}"
          tables/revenue.yml: |
            from: {sql: 'select status, sum(cents) / 100 as total from orders group by status'}
            key: status
            checks: [{name: worth_it, holds: total > 1, on_fail: warn}]
          tables/statuses.yml: 'from: {sql: select status from revenue}'
          inbox/1.csv: "id,status,cents\n1,paid,1000\n2,paid,250\n3,new,700\n"
        run: weir run --no-docs
      - block: '# tables/revenue.yml'
      - block: which changes 1 table
      - {block: weir plan --sql, says: 'paid,1.25'}
  - replace: {/data/lake: lake}
    steps:
      - write:
          tables/orders.yml: "from: {files: 'inbox/*.csv'}\ncolumns: {id: {type: int, checks: [unique]}, status: text, cents: int}"
          inbox/1.csv: "id,status,cents\n1,paid,1000\n2,paid,250\n3,new,700\n"
        run: weir run --no-docs
      - block: '# tables/orders.yml'
      - block: $ weir plan orders
      - {block: --lake /data/lake, says: REPLAY NEEDED}
