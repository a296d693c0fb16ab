scenarios:
  - steps:
      - {use: orders, run: weir run --no-docs}
      - {block: weir rows orders, run: cat bad.csv, says: 'delivery,line,record,order_id,customer_id,status,amount,errors,raw'}
      - write:
          bad.csv: "amount;line;delivery\r\n1,00;2;3\r\n"
        block: weir readmit orders bad.csv
        says: 'delivery 3, line 2, amount: -1.00 -> 1'
      - {block: "weir readmit orders\n", says: Nothing to readmit to orders.}
