package dev.weir.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.pipeline.fixture.PlanOutcome;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("slow")
class DatabasePlanTest extends DatabaseFixture {
  @Test
  void aPlanShowsNewRowsAndLeavesThemToTheRun() {
    shop.execute(
        "create table stock (id int primary key, held int)", "insert into stock values (1, 5)");
    project.contract(
        "stock",
        "from: {database: {connection: shop, table: stock, incremental: true}}\nkey: [id]");
    project.run(0);
    shop.execute("update stock set held = 6", "insert into stock values (2, 7)");

    assertThat(PlanOutcome.of(project).afterRun().rows("stock")).containsExactly("1|6", "2|7");
    project.run(0);
    assertThat(project.rows("from stock order by id")).containsExactly("1|6", "2|7");
    assertThat(delivered("stock")).containsExactly("1", "2");
  }
}
