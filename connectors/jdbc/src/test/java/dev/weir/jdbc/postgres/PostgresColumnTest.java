package dev.weir.jdbc.postgres;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.core.sql.Type;
import org.junit.jupiter.api.Test;

class PostgresColumnTest {
  /** If this text changes, every incremental table of every lake is read whole again. */
  @Test
  void keepsTheTextThatStoredCursorsDigest() {
    assertThat(new PostgresColumn("id", "int8", Type.BIGINT))
        .hasToString("PostgresColumn[name=id, stored=int8, type=bigint]");
  }
}
