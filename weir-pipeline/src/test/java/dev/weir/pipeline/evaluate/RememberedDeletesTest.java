package dev.weir.pipeline.evaluate;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.pipeline.fixture.OrdersFixture;
import dev.weir.pipeline.fixture.PipelineProject;
import dev.weir.pipeline.fixture.StockIceberg;
import java.io.IOException;
import java.nio.file.Files;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Tests that a lake goes on knowing its deletes, so that no older row brings a key back. */
class RememberedDeletesTest extends OrdersFixture {
  private static final String ORDERS =
      """
      from: {files: 'inbox/*/orders.csv'}
      load: merge
      key: id
      watermark: at
      delete_when: op = 'D'
      columns: {op: text, id: int, shop: int, at: int, seq: int}
      """;
  private static final String HEADER = "op,id,shop,at,seq";

  @BeforeEach
  void deleteOneOfTwo() {
    project.contract("orders", ORDERS);
    project.deliver(1, "orders", HEADER, "I,1,1,5,5", "I,2,1,5,5");
    project.deliver(2, "orders", HEADER, "D,1,1,9,9");
    project.run(0);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {"key: id | key: [id, shop]", "watermark: at | watermark: seq"})
  void anotherKeyOrWatermarkNeedsAReplay(String before, String after) {
    project.contract("orders", ORDERS.replace(before, after));
    project.deliver(3, "orders", HEADER, "U,1,1,6,6", "I,3,1,6,6");
    project.run(2).says("would be forgotten", "weir replay orders");

    project.replay("orders").exits(0);
    project.run(0);
    assertThat(project.ids()).containsExactly("2", "3");
  }

  @Test
  void theyMoveWithTheLakeAndOutlastTheirRelease() throws IOException {
    project.deliver(3, "orders", HEADER, "D,4,1,9,9");
    project.run(0);
    PipelineProject moved = new PipelineProject(Files.move(project.root(), temp.resolve("moved")));
    moved.relocate().exits(0);
    moved.deliver(4, "orders", HEADER, "I,3,1,6,6");
    moved.run(0);
    moved.clean(1).exits(0);

    moved.deliver(5, "orders", HEADER, "U,1,1,6,6", "I,4,1,6,6");
    moved.run(0).says("2 superseded");
    assertThat(moved.ids()).containsExactly("2", "3");
    assertThat(StockIceberg.records(moved, "deleted.orders", 4)).isEqualTo(2);
  }
}
