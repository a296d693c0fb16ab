package dev.weir.jdbc;

import dev.weir.core.result.Verdict;
import dev.weir.pipeline.fixture.CallResult;
import dev.weir.pipeline.fixture.SuiteCheck;
import org.junit.jupiter.api.Test;

class DatabaseTypingTest extends DatabaseFixture {
  private static final String CONTRACT =
      """
      columns:
        seen: {type: timestamptz, zone: Europe/Berlin, checks: [{in: ['2026-07-15T08:00:00Z']}]}
        price: {type: 'decimal(38,18)', checks: [{in: [460826.46]}]}
        wide: {type: double, checks: [{in: [4.35]}]}
      """;

  private CallResult<Verdict> check(String time) {
    return new SuiteCheck("shop", project.write("orders.yml", CONTRACT))
        .in(project)
        .query(
            "select timestamp '"
                + time
                + "' as seen, 460826.46::float8 as price, 4.35::numeric(38,18) as wide")
        .run();
  }

  @Test
  void zonesAndDigitsAreJudgedAsInAFile() {
    check("2026-07-15 10:00").exits(0);
    check("2026-03-29 02:30").exits(1).says("does not exist in Europe/Berlin");
  }
}
