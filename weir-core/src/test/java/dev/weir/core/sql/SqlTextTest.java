package dev.weir.core.sql;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SqlTextTest {
  @Test
  void leavesOutCommentsAndLayout() {
    assertThat(SqlText.withoutComments(" select a, -- it's a\n  b/* \"b */from t\n"))
        .isEqualTo("select a, b from t");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "select 'a  -- b'",
        "select \"a /* b */\"",
        "select $x$ -- a  $x$",
        "select E'it\\'s -- a'",
        "select/* /* */ -- */ 1"
      })
  void keepsWhatMayNotBeAComment(String sql) {
    assertThat(SqlText.withoutComments(sql)).isEqualTo(sql);
  }
}
