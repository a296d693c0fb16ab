package dev.weir.pipeline.collect;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.pipeline.fixture.OrdersFixture;
import dev.weir.pipeline.fixture.ProjectFolder;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Tests new bytes at a path that was loaded, and loaded bytes at a new path. */
class RedeliveryTest extends OrdersFixture {
  @BeforeEach
  void loadFirstNight() {
    project.orders(1, "1,10");
    project.run(0);
  }

  private void declare(String redelivery) {
    project.contract("orders", ProjectFolder.ORDERS + "redelivery: " + redelivery);
  }

  @Test
  void grownFileReplacesItsDelivery() {
    project.orders(1, "1,10", "2,20");
    project.run(0).says("It replaces delivery 1");
    assertThat(project.ids()).containsExactly("1", "2");
    assertThat(project.states("orders")).containsExactly("replaced", "published");
  }

  @Test
  void grownFileThatFailsLeavesTheLoadedRows() {
    project.orders(1, "1,10", "2,-1");
    project.run(1);
    assertThat(project.ids()).containsExactly("1");
    project.orders(1, "1,10", "2,1");
    project.run(0);
    assertThat(project.ids()).containsExactly("1", "2");
  }

  @ParameterizedTest
  @CsvSource({"replace, 2", "append, 1 2"})
  void newBytesAtALoadedPathBlockUntilDeclared(String redelivery, String ids) {
    project.orders(1, "2,20");
    project.run(1).says("redelivery: replace", "redelivery: append");
    declare(redelivery);
    project.run(0);
    assertThat(project.ids()).containsExactly(ids.split(" "));
  }

  @ParameterizedTest
  @CsvSource({"replace, 4", "append, 1 2 3 4"})
  void nightsThatOverwriteOnePathAreAllKeptUntilDeclared(String redelivery, String ids) {
    for (int id = 2; id <= 4; id++) {
      project.orders(1, id + ",20");
      project.run(1);
    }
    declare(redelivery);
    project.run(0);
    assertThat(project.ids()).containsExactly(ids.split(" "));
  }

  @Test
  void loadedBytesAtANewPathBlockUntilDeclared() {
    project.orders(2, "1,10");
    project.run(1).says("the same bytes were loaded as delivery 1");
    declare("replace");
    project.run(0);
    assertThat(project.ids()).containsExactly("1");
  }

  @Test
  void puttingTheLoadedFileBackClearsTheBlock() {
    project.orders(1, "2,20");
    project.run(1);

    project.orders(1, "1,10");
    project.run(0);
    assertThat(project.releases()).containsExactly("1");
  }

  @Test
  void nightsWithoutRecordsAreNoRepeats() {
    project.deliver(2, "orders", "id,amount");
    project.deliver(3, "orders", "id,amount");
    project.run(0);
    assertThat(project.states("orders")).containsExactly("published", "published", "published");
  }
}
