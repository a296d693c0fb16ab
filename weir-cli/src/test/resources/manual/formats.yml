scenarios:
  - steps:
      - write:
          inbox/a.json: |
            {"data": {"orders": [{"address": {"city": "Oslo", "zip": "0150"}, "items": [{"sku": "a", "price": 1.5}]}],
                      "other": [{"a": 1}]}}
          utf8: "Магазины\nОмск;1\n"
          xl/workbook.xml: <workbook xmlns:r="r"><sheets><sheet name="Notes" r:id="a"/><sheet name="Orders" r:id="b"/></sheets></workbook>
          xl/_rels/workbook.xml.rels: |
            <Relationships><Relationship Id="a" Type="/worksheet" Target="1.xml"/><Relationship Id="b" Type="/worksheet" Target="2.xml"/></Relationships>
          _rels/.rels: <Relationships><Relationship Id="a" Type="/officeDocument" Target="xl/workbook.xml"/></Relationships>
          xl/1.xml: <worksheet><sheetData><row><c t="str"><v>id</v></c></row><row><c><v>1</v></c></row></sheetData></worksheet>
          xl/2.xml: <worksheet><sheetData><row><c t="str"><v>id</v></c></row><row><c><v>5001</v></c></row></sheetData></worksheet>
        run:
          - iconv -f utf-8 -t windows-1251 utf8 >inbox/a.csv
          - jar cfM inbox/a.xlsx xl _rels
          - touch -t 202601010000 inbox/*
      - {block: windows-1251, as: tables/towns.yml}
      - {block: 'record: data.orders', as: tables/nested.yml}
      - block: 'sheet: Orders'
        as: tables/sheet.yml
        run: [weir run --no-docs, "weir sql 'from towns, nested, sheet' --format csv"]
        says: [Омск, '0150', '5001']
  - slow: true
    env: {URL: 'file://%REPOSITORY%/examples/shop/inbox/2026-03-01/orders.csv'}
    replace: {export-orders: cat orders.jsonl}
    steps:
      - use: orders
        write: {orders.jsonl: '{"order_id": 1}'}
        block: weir check -
        says: 60 records
