package dev.weir.pipeline.unittest;

import dev.weir.pipeline.fixture.PipelineProject;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Tests the tests of delivered tables. */
class DeliveryTestsTest {
  private PipelineProject project;

  @BeforeEach
  void start(@TempDir Path folder) {
    project = new PipelineProject(folder);
  }

  @Test
  void givenRowsAreShapedAsADeliveryIs() {
    project.contract("customers", "{from: {files: c.csv}, columns: {id: text, city: text}}");
    project.contract(
        "orders",
        """
        from: {files: 'inbox/{region}/orders.csv', delimiter: ';'}
        missing: [n/a]
        columns:
          id: {type: int, checks: [unique]}
          region: text
          customer: {type: text, aliases: [Buyer], checks: [{references: customers.id, on_fail: wait}]}
          price: {type: 'decimal(8,2)', parse: '1.234,56', checks: [{between: {min: 0}, on_fail: quarantine}]}
          day: {type: date, parse: dd.MM.yyyy}
          note: {type: text, compute: upper(note)}
          twice: {type: 'decimal(9,2)', compute: price * 2}
          tags: list<int>
        tests:
          - name: shaped
            given:
              orders:
                - {id: 1, region: eu, price: 1.500, day: 31.01.2026, note: '', tags: [1, 2]}
                - {id: 2, price: n/a, note: no}
            expect:
              - {id: 1, region: eu, price: 1500, twice: 3000, day: 2026-01-31, note: '', tags: [1, 2]}
              - {id: 2, note: 'NO'}
            fails: []
          - name: set_aside
            given:
              customers: [{id: 007}]
              orders: [{id: 1, Buyer: 007}, {id: 2, Buyer: 7}, {id: 3, price: '-1,00'}]
            expect: [{id: 1, customer: 007}]
            fails: [customer_references, price_between]
          - {name: invalid, given: {orders: [{id: 007}, {id: 2}]}, expect: [{id: 2}], fails: [records]}
          - {name: repeated, given: {orders: [{id: 1}, {id: 1}]}, fails: [id_unique]}
          - {name: none, given: {orders: []}, expect: [], fails: []}
        """);
    project.test().exits(0);
  }

  @Test
  void aMergeKeepsEachKeysLatestVersionAndAppliesDeletes() {
    project.contract(
        "orders",
        """
        from: {files: orders.csv}
        load: merge
        key: id
        watermark: at
        delete_when: op = 'D'
        extra_columns: ignore
        columns: {id: int, at: int, city: text}
        tests:
          - name: versions
            given:
              orders: [{id: 1, at: 2, city: new}, {id: 1, at: 1, city: old}, {id: 2, at: 1}, {id: 2, at: 2, op: D}]
            expect: [{id: 1, city: new}]
          - {name: no_deletes, given: {orders: [{id: 1}]}, expect: [{id: 1}]}
          - {name: tie, given: {orders: [{id: 1, at: 1, city: a}, {id: 1, at: 1, city: b}]}, fails: [records]}
        """);
    project.test().exits(0);
  }

  @Test
  void undeclaredColumnsGetTheTypesOfTheirValues() {
    project.contract(
        "events",
        """
        from: {files: events.jsonl}
        checks:
          - {name: sane, holds: size > 0}
          - {not_null: id}
          - {name: coded, matches: {column: code, regex: '^0'}}
        tests:
          - name: typed
            given: {events: [{id: 1, code: 007, zip: '123', size: 1.10, place: {city: Oslo}}]}
            expect: [{id: 1.0, code: 007, zip: '123', size: 1.1, place: {city: Oslo}}]
            fails: []
          - {name: numbers, given: {events: [{id: 1, size: 1.125}, {id: 2, size: 5}]}, expect: [{size: 1.125}, {size: 5.0}]}
          - {name: sparse, given: {events: [{note: x}]}, fails: [id_not_null]}
        """);
    project.test().exits(0);
  }

  @Test
  void aRecordThatDoesNotParseFailsATestThatDoesNotExpectIt() {
    project.contract(
        "orders",
        """
        from: {files: orders.csv}
        columns: {id: int, amount: int}
        tests:
          - {name: invalid, given: {orders: [{id: x}]}, expect: []}
          - {name: slip, given: {orders: [{amout: 1}]}, expect: [{}]}
        """);
    project
        .test()
        .exits(2)
        .says("records failed", "id = x (not an int", "Did you mean 'amount'?", "1 failed");
  }
}
