scenarios:
  - steps:
      - write:
          weir.yml: ''
          tables/orders.yml: |
            from: {files: inbox/*/orders.csv}
            checks: [between: {column: amount, min: 0}]
          inbox/1/orders.csv: "id,amount\n1,10\n"
          inbox/2/orders.csv: "id,amount\n2,-5\n"
        run: weir run --no-docs
        exits: 1
        says: weir accept 2 --reason
      - {block: weir accept, says: 'FAILED, accepted'}
      - {block: quality.decisions, says: agreed with finance}
  - replace: {'2027-02-01': '2999-02-01'}
    steps:
      - write: {weir.yml: '', inbox/1/refunds.csv: "id,reason\n1,\n"}
        block: has_reason
        run: weir run --no-docs
        says: only warns up to and including 2999-02-01
