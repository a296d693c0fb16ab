scenarios:
  - replace: {/tmp/trial: trial}
    steps:
      - {use: orders, block: weir run --lake, run: [test -f trial/catalog.db, test ! -e lake]}
      - {block: '# weir.yml', run: [weir run --no-docs, test -f lake/catalog.db]}
