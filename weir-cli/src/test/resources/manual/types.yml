scenarios:
  - steps:
      - write:
          weir.yml: ''
          prices.csv: |
            price;discount;updated
            1.234,50 €;5%;1/23/20 17:00
            7,25;12.5%;2020-03-01T14:13:18
          times.csv: |
            id,updated
            1,2026-01-31 12:00
        run: touch -t 202601010000 prices.csv times.csv
      - block: discount
        as: tables/prices.yml
        within: |
          from: {files: prices.csv}
          $BLOCK
      - block: Europe/Berlin
        as: tables/times.yml
        within: |
          from: {files: times.csv}
          extra_columns: ignore
          $BLOCK
        run: [weir run --no-docs, "weir sql 'from prices, times' --format csv"]
        says: ['1234.50,0.0500,2020-01-23 17:00:00,2026-01-31 11:00:00Z', '7.25,0.1250,2020-03-01 14:13:18']
