scenarios:
  - steps:
      - {use: orders, run: weir run --no-docs}
      - block: cp -a lake lake-backup
      - {block: rm -r lake, run: weir status --ready}
      - {block: --lake lake-backup, says: [Relocated the lake, '3']}
      - {block: rm lake/catalog.db, run: weir status --ready, says: latest release is 1}
  - slow: true
    # All pages share one server, and another page has the database lake.
    replace: {'db.example.org:5432/lake': '%POSTGRES%/moved'}
    env: {CATALOG_PASSWORD: '%POSTGRES_PASSWORD%'}
    steps:
      - {use: orders, postgres: {moved: []}, run: weir run --no-docs}
      - {block: 'catalog: postgresql', as: weir.yml}
      - block: moves the catalog
        run: [test ! -e lake/catalog.db, weir status --ready]
        says: Moved the catalog to PostgreSQL
