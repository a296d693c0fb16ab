elsewhere:
  'damaged  tables/orders': 'not run: the names of files differ in each lake'
scenarios:
  - steps:
      - {use: orders, run: weir run --no-docs}
      - {block: weir verify, says: Nothing is damaged.}
      - run: [rm lake/tables/orders/data/*, weir verify]
        exits: [0, 1]
        says: [is missing, data file; table orders; release 1, 'To repair it: weir verify --repair']
      - {block: weir verify --repair, says: [has its checksum, Published release 2. Nothing is damaged.]}
