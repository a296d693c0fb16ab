package dev.weir.duckdb;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.core.Scratch;
import dev.weir.core.engine.ClockUse;
import dev.weir.core.engine.EngineSession;
import dev.weir.core.engine.EngineSettings;
import dev.weir.core.sql.Relation;
import java.time.Instant;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DuckDbClockTest {
  private static final EngineSession BENCH = EngineSettings.DEFAULT.open(Scratch::temporary);

  @AfterAll
  static void close() {
    BENCH.close();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          now()                                     | MOMENT | 2001-02-03 04:05:06+00
          NOW /* twice */ ()                        | MOMENT | 2001-02-03 04:05:06+00
          (select current_timestamp)                | MOMENT | 2001-02-03 04:05:06+00
          transaction_timestamp()                   | MOMENT | 2001-02-03 04:05:06+00
          localtimestamp                            | MOMENT | 2001-02-03 04:05:06
          current_time                              | MOMENT | 04:05:06+00
          localtime                                 | MOMENT | 04:05:06
          ago(interval 1 day)                       | MOMENT | 2001-02-02 04:05:06+00
          now()::date                               | DAY    | 2001-02-03
          current_date                              | DAY    | 2001-02-03
          today()                                   | DAY    | 2001-02-03
          age(date '2000-02-03')                    | DAY    | 1 year
          age(date '2002-02-03', date '2000-02-03') | NONE   | 2 years
          'now()'                                   | NONE   | now()
          """)
  void findsEachReadOfTheClockAndGivesItTheTimeThatWasSet(String sql, ClockUse use, String value) {
    String query = "SELECT (" + sql + ")::VARCHAR AS v";
    BENCH.at(Instant.parse("2001-02-03T04:05:06Z")).setSqlClock();
    assertThat(BENCH.engine().clockUse(query)).isEqualTo(use);
    assertThat(BENCH.engine().rows(new Relation.UserQuery(query)).get(0).get("v")).isEqualTo(value);
  }
}
