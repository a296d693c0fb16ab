scenarios:
  - steps:
      - {write: {weir.yml: ''}, block: 1/22/20, as: inbox/01-22-2020.csv}
      - {block: 2020-03-01T, as: inbox/03-01-2020.csv}
      - {block: '23:45:00,36.2', as: inbox/03-22-2020.csv}
      - block: '# tables/reports.yml'
        run: [touch -t 202601010000 inbox/*, weir run --no-docs]
      - block: order by day
      - {block: If the data is right, as: suggestion.txt}
      - block: Lat,Confirmed_Cases
        as: inbox/04-13-2020.csv
        run:
          - touch -t 202601010000 inbox/*
          - weir run --no-docs > printed.txt
          - sed -n '/If the data/,/parse:/s/^  //p' printed.txt | diff -B - suggestion.txt
        exits: [0, 1, 0]
  - steps:
      - write:
          weir.yml: ''
          inbox/east/report_2026-03-01.csv: "amount\n5\n"
          depths.csv: "depth\nNA\n-999.0\n12\n"
          sales.csv: "email,price,quantity\n Ann@Mail.test,1999,3\nbob@mail.test,250,\n"
        run: touch -t 202601010000 inbox/*/* *.csv
      - {block: '{region}', as: tables/regions.yml}
      - block: depth
        as: tables/depths.yml
        within: |
          from: {files: depths.csv}
          $BLOCK
      - block: price * quantity
        as: tables/sales.yml
        within: |
          from: {files: sales.csv}
          $BLOCK
        run:
          - weir run --no-docs
          - weir sql 'from regions' --format csv
          - weir sql 'select count(*), count(depth), sum(depth) from depths' --format csv
          - weir sql 'from sales' --format csv
        says: ['east,2026-03-01,5', '3,1,12', 'ann@mail.test,19.99,3,59.97', 'bob@mail.test,2.50,0,0.00']
