scenarios:
  - steps:
      - {block: '# tables/revenue.yml'}
      - {block: $ weir test}
      - {block: '# tables/payments.yml'}
      - {block: '# tables/overdue.yml'}
      - {block: weir test payments+, says: '2 tests: 2 passed.'}
  - replace: {" where status = 'paid'": ''}
    steps:
      - {block: '# tables/revenue.yml', run: weir test, exits: 1, prints: FAILED revenue}
