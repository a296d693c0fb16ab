package dev.weir.pipeline;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.pipeline.fixture.InboxFixture;
import org.junit.jupiter.api.Test;

/** Tests shaped deliveries that meet rows which the table already has. */
class ShapedReloadTest extends InboxFixture {
  @Test
  void aReplayDoesNotShiftTheFieldsOfAFileWithoutAHeader() {
    String contract = "from: {files: 'inbox/*/t.csv', header: false}\ncolumns: {id: int, %s}";
    project.contract("t", contract.formatted("city: text"));
    project.deliver(1, "t", "1,Oslo");
    project.run(0);
    project.contract("t", contract.formatted("name: text, city: {type: text, optional: true}"));
    project.replay("t").exits(1).says("city would be null");
    project.contract("t", contract.formatted("city: text, name: {type: text, optional: true}"));
    project.replay("t").exits(0);
    assertThat(project.rows("select id, city from t")).containsExactly("1|Oslo");
  }

  @Test
  void aSnapshotFindsTheRowOfAnInvalidRecordByItsComputedKey() {
    project.contract(
        "t",
        """
        from: {files: 'inbox/*/t.csv'}
        load: replace
        key: code
        max_invalid: 1
        columns: {code: {type: text, compute: upper(code)}, n: int}
        """);
    project.deliver(1, "t", "code,n", "a,1", "b,1");
    project.run(0);
    project.deliver(2, "t", "code,n", "a,2", "b,x");
    project.run(0);
    assertThat(project.rows("select * from t order by code")).containsExactly("A|2", "B|1");
    assertThat(project.rows("select errors[1].value from quarantine.t")).containsExactly("x");
  }

  @Test
  void anEmptyColumnTakesItsTypeInWaitingRowsAndEarlierVersionsToo() {
    String merged = "from: {files: 'inbox/*/%s.jsonl'}\nload: merge\nkey: id\nwatermark: v\n";
    project.contract("p", merged.formatted("p") + "columns: {id: int, v: int}");
    project.contract(
        "c",
        merged.formatted("c")
            + "extra_columns: keep\n"
            + "columns: {v: int, id: {type: int, checks: [{references: p.id, on_fail: wait}]}}");
    project.contract("joined", "from: {sql: 'select c.* from c join p using (id)', align: [c, p]}");
    String row = "{\"id\": %d, \"v\": %d, \"z\": %s}\n";
    project.write("inbox/1/p.jsonl", "{\"id\": 1, \"v\": 1}\n");
    project.write("inbox/1/c.jsonl", row.formatted(1, 1, null) + row.formatted(2, 1, null));
    project.write("inbox/2/c.jsonl", row.formatted(1, 2, null));
    project.run(0);
    project.write("inbox/3/c.jsonl", row.formatted(1, 3, 15));
    project.run(0);
    assertThat(project.rows("select id, z + 1 from joined")).containsExactly("1|null");
    project.write("inbox/4/p.jsonl", "{\"id\": 2, \"v\": 3}\n");
    project.run(0);
    assertThat(project.rows("select id, z + 1 from c order by id"))
        .containsExactly("1|16", "2|null");
  }
}
