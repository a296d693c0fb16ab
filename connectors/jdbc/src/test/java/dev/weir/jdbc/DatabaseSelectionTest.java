package dev.weir.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.core.project.Project;
import dev.weir.core.project.TableSelection;
import dev.weir.core.result.RunResult;
import dev.weir.pipeline.Pipeline;
import dev.weir.pipeline.fixture.PipelineProject;
import dev.weir.pipeline.fixture.ProjectFolder;
import dev.weir.pipeline.fixture.SelectiveProject;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("slow")
class DatabaseSelectionTest extends DatabaseFixture {
  private SelectiveProject lake;

  @BeforeEach
  void declareTwoTables() {
    lake = new SelectiveProject(project.root(), project.environment());
    shop.execute("CREATE TABLE stock AS SELECT 1 AS id", "CREATE TABLE shelves AS SELECT 1 AS id");
    table("stock", "load: append", "watermark: id");
    table("shelves");
  }

  @Test
  void theTablesOfOneSnapshotRunTogetherAndOtherRunsLeaveTheDatabaseAlone() {
    lake.contract("orders", ProjectFolder.ORDERS);
    lake.runOnly("orders").exits(0);
    assertThat(delivered("stock")).isEmpty();

    lake.runOnly("stock").exits(0).says("shelves, because it is read in one snapshot with stock");
    assertThat(delivered("shelves")).containsExactly("1");
  }

  @Test
  void aNewTableOfADroppedNameReadsFromTheStartAndARollbackResumesTheOldOne() {
    lake.run(0);
    lake.remove("stock").exits(0);
    shop.execute("INSERT INTO stock VALUES (2)");
    table("stock", "load: append", "watermark: id");
    lake.run(0);

    lake.rollback(1).exits(0);
    lake.run(0);

    assertThat(delivered("stock")).containsExactly("1", "2", "1");
    assertThat(lake.rows("select id from stock order by id")).containsExactly("1", "2");
  }

  @Test
  void onlyARunThatReadsTheDatabaseCallsItLate() {
    lake.contract("orders", ProjectFolder.ORDERS);
    table("shelves", "due: {every: 1d}");
    lake.run(0);
    Clock later = Clock.offset(Clock.systemUTC(), Duration.ofDays(2));
    Project read =
        Project.read(new PipelineProject(lake.root(), project.environment(), later).settings());
    for (String table : List.of("orders", "shelves")) {
      boolean isRead = table.equals("shelves");
      RunResult run =
          Pipeline.run(
              read,
              TableSelection.parse(List.of(table), read),
              (result, journal) -> assertThat(journal.isUnread("shelves")).isEqualTo(!isRead));
      assertThat(run.notices().toString().contains("shelves is late")).isEqualTo(isRead);
    }
  }
}
