scenarios:
  - steps:
      - write: {weir.yml: '', inbox/2026-03-02/orders.csv: "id\n1\n"}
      - {block: 'due: {cron', run: [weir run --no-docs, weir status --ready --json], says: Europe/Berlin}
  - replace: {/srv/shop: srv/shop}
    steps:
      - {use: orders, run: weir run --no-docs}
      - {block: 'retention:', as: weir.yml}
      - block: weir clean --dry-run
      - run: [mkdir shop srv, mv weir.yml tables inbox lake shop]
      - {block: weir relocate, run: weir status -C srv/shop}
  - slow: true
    replace: {/opt/weir/weir: weir, /srv/shop: examples/shop}
    steps:
      - use: shop
        write: {examples/shop/send-report: echo sent}
        block: '*/10 * * * * out='
        as: crontab
        run: [chmod +x examples/shop/send-report, "cut -d ' ' -f 6- crontab | sh -e"]
        says: sent
      - {block: from airflow, as: dag.py, run: python3 -m py_compile dag.py}
  - slow: true
    replace: {'db.example.org:5432': '%POSTGRES%'}
    env: {CATALOG_PASSWORD: '%POSTGRES_PASSWORD%'}
    steps:
      - {use: orders, postgres: {lake: []}}
      - {block: 'catalog: postgresql', as: weir.yml, run: [weir run, test -f lake/catalog.id]}
  - slow: true
    # The tests' server has no TLS.
    replace: {db.example.org: '%POSTGRES%', verify-full: disable}
    env: {CATALOG_PASSWORD: '%POSTGRES_PASSWORD%'}
    steps:
      - {use: orders, postgres: {lake: create schema shop}}
      - {block: 'url: jdbc:postgresql', as: weir.yml, run: [weir run, test -f lake/catalog.id]}
