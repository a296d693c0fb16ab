package dev.weir.spark;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.core.change.RowChanges;
import dev.weir.core.change.VersionComparer;
import dev.weir.core.check.Dataset;
import dev.weir.core.diff.VersionDiff;
import dev.weir.core.engine.EngineSession;
import dev.weir.core.sql.Relation;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Tests each way in which a plan matches rows, on Spark. */
@Tag("slow")
class SparkVersionDiffTest {
  private static final EngineSession SPARK = LocalSpark.session();

  @AfterAll
  static void close() {
    SPARK.close();
  }

  private static Dataset data(String query) {
    Relation rows = new Relation.UserQuery("select " + query);
    return new Dataset(rows, SPARK.engine().describe(rows));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "id, id / 100 v from range(4) | id, id / 1000 v, 1 w from range(4) | 0 | 0 | 3",
        "0.5D v | 0.25D v | 0 | 0 | 1",
        "1 k, id / 100 v from range(3) | 1 k, id / 1000 v from range(3) | 2 | 2 | 0",
        "id, 0.3D v from range(2) | id, 0.1D + 0.2D v from range(2) | 0 | 0 | 0",
        "id from range(0) | id from range(9) | 9 | 0 | 0"
      })
  void rowsAreCounted(String before, String after, long added, long removed, long changed) {
    RowChanges changes =
        VersionDiff.compare(
            SPARK.engine(),
            new VersionComparer.Versions(data(before), data(after), 0, List.of(), true));

    assertThat(List.of(changes.added(), changes.removed(), changes.changed()))
        .containsExactly(added, removed, changed);
  }
}
