package dev.weir.duckdb;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.core.sql.Relation;
import dev.weir.core.sql.Sql;
import dev.weir.core.text.SpreadsheetText;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class SpreadsheetTextTest {
  private static final List<String> FORMULAS =
      List.of("=1+1", " =A1", "\n@SUM(1)", "\tx", "+1-555-0100", "-2+cmd", "＝1", "'=1", "+1 2+A1");
  private static final List<String> HARMLESS =
      List.of("", "-", "-5", "+1.5", "'-5", "'a", "a=1", "+7 (916) 123-45-67");

  @Test
  void formulasAloneGetAnApostropheWhichComesOffAgain() {
    assertThat(FORMULAS).allMatch(text -> SpreadsheetText.escape(text).equals("'" + text));
    assertThat(HARMLESS).allMatch(text -> SpreadsheetText.escape(text).equals(text));
    List<String> all = Stream.concat(FORMULAS.stream(), HARMLESS.stream()).toList();
    try (EngineFixture session = new EngineFixture()) {
      Relation read =
          new Relation.UserQuery("SELECT 1")
              .select(
                  Sql.asKeys(
                      all.stream()
                          .map(
                              text ->
                                  SpreadsheetText.unescape(
                                      Sql.literal(SpreadsheetText.escape(text))))
                          .toList()));
      assertThat(session.work.engine().rows(read).get(0).values()).isEqualTo(all);
    }
  }
}
