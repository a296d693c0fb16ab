scenarios:
  - steps:
      - write:
          tables/customers.yml: |
            from: {files: 'inbox/*/customers.csv', settle: 0s}
            load: merge
            key: [id]
          inbox/1/customers.csv: |
            id,email
            1,ann@example.org
            2,bob@example.org
        run: weir run
      - {block: weir erase customers, says: [DRY RUN, id = 1, ERASED, 'customers: 1 row in the latest release']}
      - {block: weir sql "select decided_by, says: Request 4711}
