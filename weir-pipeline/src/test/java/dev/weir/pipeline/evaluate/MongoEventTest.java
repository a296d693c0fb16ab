package dev.weir.pipeline.evaluate;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.pipeline.fixture.OrdersFixture;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Tests the change events of MongoDB, whose rows are text in Extended JSON. */
class MongoEventTest extends OrdersFixture {
  private static String event(String op, String side, String document) {
    String row = document == null ? "null" : "'" + document.replace("'", "\\'") + "'";
    return "{'%s': %s, 'source': {'connector': 'mongodb'}, 'op': '%s'}\n"
        .formatted(side, row, op)
        .replace('\'', '"');
  }

  @Test
  void idsNumbersAndDatesAreUnwrappedAndADeleteNeedsItsDocument() {
    project.contract(
        "orders",
        """
        from: {files: inbox/orders.jsonl}
        load: merge
        key: _id
        max_invalid: 2
        columns: {_id: text, n: bigint, price: 'decimal(9,2)', at: timestamptz, parts: 'list<int>'}
        """);
    project.write(
        "inbox/orders.jsonl",
        event(
                "r",
                "after",
                "{'_id': {'$oid': 'a1'}, 'n': {'$numberLong': '1004'}, 'price': {'$numberDecimal':"
                    + " '1500'}, 'at': {'$date': 1500}, 'parts': [{'$numberInt': '7'}]}")
            + event(
                "c", "after", "{'_id': {'$oid': 'b2'}, 'at': {'$date': {'$numberLong': '-1000'}}}")
            + event("c", "after", "{'_id': {'$oid': 'c3'}}")
            + event("c", "after", "{'_id': {'$oid': 'd4'}, 'n': {'$numberLong': '1, 2'}}")
            + event("d", "before", "{'_id': {'$oid': 'c3'}}")
            + event("d", "before", null));
    project.run(0);

    assertThat(project.rows("select _id, n, price::text, \"at\", parts[1] from orders order by 1"))
        .containsExactly(
            "a1|1004|1500.00|1970-01-01T00:00:01.5Z|7", "b2|null|null|1969-12-31T23:59:59Z|null");
    assertThat(project.rows("select errors[1].reason from quarantine.orders order by line"))
        .zipSatisfy(
            List.of("bigint", "pre-images"), (found, part) -> assertThat(found).contains(part));
  }
}
