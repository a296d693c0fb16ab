package dev.weir.core.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.core.Lists;
import dev.weir.core.config.YamlParser;
import dev.weir.core.lineage.ColumnName;
import dev.weir.core.sensitivity.Sensitivity;
import dev.weir.core.sensitivity.SensitivityMemory;
import dev.weir.core.sql.Sql;
import java.util.List;
import java.util.Set;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Chars;
import net.jqwik.api.constraints.StringLength;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ShapingKeysTest {
  private static Contract read(String yaml) {
    return ContractReader.read("t", YamlParser.parse(yaml, "t.yml"), yaml);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      value = {
        "a: {aliases: [B]}, b: int||already stands for the column b",
        "a: {aliases: [x y]}, b: {aliases: [X_Y]}||already stands for the column a",
        "a: {aliases: [_weir_x]}||an alias cannot be",
        "a: {optional: true}|key: a|part of the key",
        "a: {optional: true}|watermark: a|is the watermark",
        "a: {aliases: [b]}|from: {sql: select 1 a}|no effect on a product",
        "a: {type: int, compute: a + 1}|from: {sql: select 1 a}|a product has none",
        "a: {compute: a + 1}||needs a 'type'",
        "a: {type: int, compute: '1', optional: true}||computed from others",
        "c: {type: int, compute: a}, a: {type: int, compute: b}, b: {type: int, compute: a +"
            + " b}||other: a needs b needs a.",
        "a: {type: int, compute: (select 1)}||its own record",
        "a: {type: int, compute: '(from t)'}||its own record",
        "a: {type: text, compute: 'concat(*columns(*))'}||its own record",
        "a: {type: double, compute: a * RANDOM ()}||random() would give another value"
      })
  void refusesKeysThatCannotWork(String columns, String more, String message) {
    assertThatThrownBy(() -> read("columns: {" + columns + "}\n" + (more == null ? "" : more)))
        .hasMessageContaining("t.yml:1")
        .hasMessageContaining(message);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      value = {
        "day|day + 1|true",
        "end|case when a then 1 end|false",
        "day|\"Day\" + 1|true",
        "day|day(at)|false",
        "day|extract(day from at)|false",
        "day|extract(year from day)|true",
        "day|at + interval 1 day|false",
        "day|at + interval (n) day|false",
        "day|date_add(day, 1)|true",
        "day|dateadd(day, abs(n), at)|false",
        "day|date_part('day', at)|false",
        "day|n -- day|false",
        "day|at.day|false",
        "day|day.lower()|true",
        "day|{day: 1}|false",
        "day|case when n > 1 then day end|true",
        "date|cast(at as date)|false",
        "date|at::date|false",
        "date|date '2020-01-01'|false",
        "zone|at at time zone 'UTC'|false",
        "zone|timezone(zone, at)|true",
        "unit price|`unit price` * 2|true",
        "größe|Größe * 2|true"
      })
  void aColumnIsDeliveredIfItsExpressionNamesIt(String column, String sql, boolean isNamed) {
    assertThat(SqlNames.in(sql).mentions(column)).isEqualTo(isNamed);
  }

  @Property(seed = "7")
  void textAndCommentsNameNoColumn(
      @ForAll @Chars({'a', ' ', '\'', '"', '-', '*', '$', '('}) @StringLength(max = 9)
          String text) {
    SqlNames names = SqlNames.in("b || '" + text.replace("'", "''") + "' /* " + text + " */ || c");
    assertThat(names).isEqualTo(new SqlNames(Set.of("b", "c"), Set.of(), Set.of(), false));
  }

  @Test
  void hidingFollowsComputedColumnsAndAliases() {
    Contract contract =
        read(
            """
            columns:
              shout: {type: text, compute: upper(domain)}
              domain: {type: text, compute: "split_part(email, '@', 2)"}
              email: {type: text, sensitive: true, aliases: [Mail]}
              digest: {type: text, compute: md5(email), sensitive: false}
              bucket: {type: text, compute: "left(digest, 1)"}
              pay: int
              months: {type: int, sensitive: false}
              yearly: {type: int, compute: pay * months, sensitive: true}
            """);
    List<String> hidden = List.of("shout", "domain", "email", "MAIL", "pay", "yearly");
    List<String> all = Sql.concat(hidden, List.of("digest", "bucket", "months"));
    assertThat(contract.hiddenAmong(all)).containsOnlyKeys(hidden);
    Sensitivity project = new Sensitivity(SensitivityMemory.EMPTY.with(List.of(contract)));
    assertThat(Lists.filter(all, name -> project.whyHidden(new ColumnName("t", name)).isPresent()))
        .isEqualTo(hidden);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      value = {
        "int|replace(a, 'x', '')|true", "boolean|a = 'J'|true", "boolean|a not in ('N', '-')|true",
        "int|case a when 'low' then 1 end|true", "int|a / 100|false",
            "int|case when a > '5' then 1 end|false",
        "date|case when a <> '1900-01-01' then a end|false"
      })
  void anExpressionMayTakeItsOwnValueAsText(String type, String sql, boolean isText) {
    Contract contract = read("columns: {a: {type: " + type + ", compute: \"" + sql + "\"}}");
    assertThat(contract.columns().get(0).computesFromText()).isEqualTo(isText);
  }
}
